package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/publish/publishtest"
)

type testBuild = publishtest.Build

const wheelName = "tensorflow-1.9.0+fedora28.v3-cp36-cp36m-linux_x86_64.whl"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requireWrite(t testing.TB, options Options) (Summary, []Entry) {
	t.Helper()
	summary, err := Write(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return summary, must(readSite(options.Out))
}

// createSite indexes the artifacts of builds into a new directory.
func createSite(t testing.TB, builds ...testBuild) string {
	t.Helper()
	siteDirectory := t.TempDir()
	requireWrite(t, Options{Dir: publishtest.WriteArtifacts(t, builds...), Out: siteDirectory})
	return siteDirectory
}

func writeFile(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// writeBareWheel writes the wheel of build without a build_info.
func writeBareWheel(t testing.TB, directory string, build testBuild) {
	info, wheel, _ := build.GenerateFiles()
	writeFile(t, filepath.Join(directory, info.Wheel.File), wheel)
}

func readTree(directory string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = string(must(os.ReadFile(filepath.Join(directory, name))))
		}
		return nil
	})
	return files
}

func assertInvalidRequest(t *testing.T, err error, expectedMessages ...string) {
	t.Helper()
	if errcode.Of(err) != errcode.InvalidRequest || slices.ContainsFunc(expectedMessages, func(message string) bool { return !strings.Contains(err.Error(), message) }) {
		t.Errorf("expected an invalid-request error with %q, got %T: %v", expectedMessages, err, err)
	}
}

// summarizeEntries formats each entry as "variant: distro glibc cpu cuda".
func summarizeEntries(entries []Entry) (summaries []string) {
	for _, entry := range entries {
		summaries = append(summaries, strings.Join(strings.Fields(fmt.Sprintln(entry.Variant+":", entry.Distro, entry.Glibc, entry.CPU, entry.CUDA)), " "))
	}
	slices.Sort(summaries)
	return summaries
}

func TestEachVariantHasItsOwnIndex(t *testing.T) {
	directory, siteDirectory := publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7"}, testBuild{CPU: "x86-64-v4"}, testBuild{OS: "centos7", Label: "none"},
		testBuild{OS: "debian12", Label: "acme"}, testBuild{OS: "debian12", Label: "acme", CPU: "x86-64-v2", Content: "v2"}, testBuild{TensorFlow: "1.12.0", CUDA: "10.0"}), t.TempDir()
	for _, label := range []string{"ubuntu22.4.avx.h0123abc", "centos7.v2.cuda9.2", "manual", "none"} {
		writeBareWheel(t, directory, testBuild{Label: label, Content: "bare"})
	}
	summary, entries := requireWrite(t, Options{Dir: directory, Out: siteDirectory})
	if diff := cmp.Diff([]string{
		"centos7.v2.cuda9.2: centos7 2.17 x86-64-v2 9.2",
		"centos7.v3: centos7 2.17 x86-64-v3",
		"debian12.v2.acme: debian12 2.36 x86-64-v2",
		"debian12.v3.acme: debian12 2.36 x86-64-v3",
		"fedora28.v3.cuda10.0: fedora28 2.27 x86-64-v3 10.0",
		"fedora28.v3: fedora28 2.27 x86-64-v3",
		"fedora28.v3: fedora28 2.27 x86-64-v3",
		"fedora28.v4: fedora28 2.27 x86-64-v4",
		"manual:",
		"ubuntu22.4.avx.h0123abc: ubuntu22.04 2.35 avx",
		"unlabelled:",
	}, summarizeEntries(entries)); diff != "" || summary.Wheels != 11 || len(summary.Variants) != 10 {
		t.Errorf("%s\n%s", diff, summary)
	}

	page := filepath.Join(siteDirectory, "simple/fedora28.v3/tensorflow")
	links := regexp.MustCompile(`<a href="(.*)#sha256=(\w+)" data-requires-python="&gt;=[\d.]+" data-core-metadata="sha256=(\w+)">`).
		FindAllStringSubmatch(readTree(page)[pageName], -1)
	if len(links) != 2 {
		t.Fatal(readTree(page))
	}
	for _, link := range links {
		for suffix, expected := range map[string]string{"": link[2], ".metadata": link[3]} {
			path := filepath.Join(page, must(url.PathUnescape(link[1]))+suffix)
			if actual := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(path)))); actual != expected {
				t.Errorf("%s has the hash %s, expected %s", path, actual, expected)
			}
		}
	}
}

func TestInvalidWheelsAreSkipped(t *testing.T) {
	directory := publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7", Edit: func(info *artifact.Info) { info.Checks[0].Status = artifact.Failed }})
	testBuild{Python: "3.7"}.Write(t, filepath.Join(directory, artifact.FailedDir))
	info, wheel, _ := testBuild{Python: "3.8"}.GenerateFiles()
	writeFile(t, filepath.Join(directory, info.Wheel.File), wheel[:100])
	writeFile(t, filepath.Join(directory, "tensorflow (1).whl"), wheel)
	writeFile(t, filepath.Join(directory, "swapped", info.Wheel.File), append([]byte("x"), wheel...))
	writeFile(t, filepath.Join(directory, "swapped", artifact.InfoJSON), must(info.JSON()))

	summary, entries := requireWrite(t, Options{Dir: directory, Out: t.TempDir()})
	if len(entries) != 1 || entries[0].File != wheelName || len(summary.Warnings) != 4 {
		t.Error(summary)
	}
}

func TestRejectedRequestsWriteNothing(t *testing.T) {
	for expectedMessage, corrupt := range map[string]func(*Options){
		"has changed since":         func(options *Options) { writeFile(t, testBuild{}.Write(t, options.Dir), []byte("other")) },
		"no TensorFlow wheel":       func(options *Options) { options.Dir = t.TempDir() },
		"cannot read":               func(options *Options) { options.Dir += "/nothing" },
		"specify either":            func(options *Options) { options.Repo = "acme/wheels" },
		"--base-url":                func(options *Options) { options.BaseURL = "https://me:secret@example.com/" },
		"index.html already exists": func(options *Options) { writeFile(t, options.Out+"/index.html", []byte("user content")) },
		"tensorflow/index.html already": func(options *Options) {
			writeFile(t, options.Out+"/simple/fedora28.v3/tensorflow/index.html", []byte("user content"))
		},
		"would be served with": func(options *Options) {
			options.Out = options.Dir
			writeFile(t, filepath.Join(filepath.Dir(testBuild{}.Write(t, options.Dir)), artifact.LogFile), nil)
		},
		".whl already exists": func(options *Options) {
			info, _, _ := testBuild{}.GenerateFiles()
			writeFile(t, filepath.Join(options.Out, Entry{File: wheelName, SHA256: info.Wheel.SHA256}.sitePath()), []byte("user content"))
		},
		"not a catalogue": func(options *Options) { writeFile(t, options.Out+"/catalogue.json", []byte(`{"books": []}`)) },
		"upgrade tfwheel": func(options *Options) {
			writeFile(t, options.Out+"/catalogue.json", []byte(`{"generator": "tfwheel", "format_version": 2}`))
		},
		"simple/fedora28.v3/tensor": func(options *Options) { _ = os.Symlink(t.TempDir(), options.Out+"/simple") },
	} {
		options := Options{Dir: publishtest.WriteArtifacts(t, testBuild{}), Out: t.TempDir()}
		corrupt(&options)
		before := readTree(options.Out)
		_, err := Write(t.Context(), options)
		assertInvalidRequest(t, err, expectedMessage)
		if !maps.Equal(before, readTree(options.Out)) {
			t.Errorf("%s: the site was changed", expectedMessage)
		}
	}
}

func TestUpdatingASite(t *testing.T) {
	siteDirectory := createSite(t, testBuild{})
	userFiles := []string{"CNAME", "wheels/notes.txt", "simple/custom/index.html", "simple/fedora28.v3/README"}
	for _, name := range userFiles {
		writeFile(t, filepath.Join(siteDirectory, name), []byte("user content"))
	}
	options := Options{Dir: publishtest.WriteArtifacts(t, testBuild{OS: "centos7"}), Out: siteDirectory}
	_, entries := requireWrite(t, options)
	if len(entries) != 2 {
		t.Fatalf("a wheel was removed because its source is missing: %v", summarizeEntries(entries))
	}

	before := readTree(siteDirectory)
	requireWrite(t, options)
	if !maps.Equal(before, readTree(siteDirectory)) {
		t.Error("a second run changed the site")
	}

	_ = os.Remove(filepath.Join(siteDirectory, entries[1].sitePath()))
	summary, _ := requireWrite(t, options)
	files := readTree(siteDirectory)
	if summary.Wheels != 1 || files["simple/fedora28.v3/tensorflow/index.html"] != "" || strings.Contains(files[pageName], "fedora28") {
		t.Errorf("the deleted wheel is still listed: %s", summary)
	}
	for _, name := range userFiles {
		if files[name] != "user content" {
			t.Errorf("%s was modified or deleted", name)
		}
	}
}

func TestASiteInsideItsSource(t *testing.T) {
	for _, subdirectory := range []string{"site", "."} {
		directory := publishtest.WriteArtifacts(t, testBuild{Label: "none"})
		options := Options{Dir: directory, Out: filepath.Join(directory, subdirectory)}
		_, first := requireWrite(t, options)
		_ = os.RemoveAll(must(filepath.Glob(directory + "/tf*"))[0])
		if _, second := requireWrite(t, options); len(second) != 1 || !slices.Equal(summarizeEntries(first), summarizeEntries(second)) {
			t.Errorf("%s: %v became %v", subdirectory, summarizeEntries(first), summarizeEntries(second))
		}
	}
}

func TestAListedWheelIsNeverReplaced(t *testing.T) {
	siteDirectory := createSite(t, testBuild{})
	const simple = "simple/fedora28.v3/tensorflow/index.html"
	before := readTree(siteDirectory)[simple]
	var rebuilt string
	for _, age := range []time.Duration{-time.Hour, time.Hour} {
		build := testBuild{Content: age.String(), Edit: func(info *artifact.Info) { info.Started, rebuilt = info.Started.Add(age), info.Wheel.SHA256 }}
		requireWrite(t, Options{Dir: publishtest.WriteArtifacts(t, build), Out: siteDirectory})
	}
	if after := readTree(siteDirectory)[simple]; after != before {
		t.Errorf("the simple index changed to %s", after)
	}
	if actual := must(Pick(t.Context(), siteDirectory, fedora28, PickOptions{})); !strings.Contains(actual, "/wheels/"+rebuilt[:16]) {
		t.Errorf("the latest build is not selected by its direct URL: %s", actual)
	}
}

func generateBuilds(count int) (builds []testBuild) {
	for index := range count {
		builds = append(builds, testBuild{
			TensorFlow: fmt.Sprintf("1.%d.%d", index/360, index/36%10),
			Python:     []string{"2.7", "3.6", "3.7", "3.8"}[index%4],
			OS:         []string{"centos7", "fedora28", "debian12"}[index/4%3],
			CPU:        []string{"x86-64-v2", "x86-64-v3", "x86-64-v4"}[index/12%3],
		})
	}
	return builds
}

func BenchmarkIndex5000Artifacts(b *testing.B) {
	directory := publishtest.WriteArtifacts(b, generateBuilds(5000)...)
	for b.Loop() {
		if summary := must(Write(b.Context(), Options{Dir: directory, Out: b.TempDir()})); summary.Wheels != 5000 {
			b.Fatal(summary)
		}
	}
}
