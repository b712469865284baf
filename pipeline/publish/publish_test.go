package publish

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/fakegithub"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/publish/publishtest"
)

func TestPublishOneBuild(t *testing.T) {
	f, directory := newFixture(t, ""), publishtest.WriteArtifacts(t, testBuild{})
	result := f.requirePublish(t, directory)

	release := f.getOnlyRelease(t)
	assertComplete(t, release, readExpectedAssets(false, directory))
	if release.Tag != defaultTag || release.Name != "fedora28/1.9/jemalloc" || release.Prerelease {
		t.Errorf("tag %q, title %q, prerelease %v", release.Tag, release.Name, release.Prerelease)
	}
	downloadURL := regexp.MustCompile(`pip install '(.*)#sha256=[0-9a-f]{64}'`).FindStringSubmatch(release.Body)[1]
	response, err := http.Get(downloadURL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if actual := must(io.ReadAll(response.Body)); !slices.Equal(actual, release.ListFiles()[wheelName]) {
		t.Errorf("the URL %s in the notes returns %s", downloadURL, response.Status)
	}
	if text := result.String(); !strings.Contains(text, "uploaded       "+wheelName) || !strings.HasSuffix(text, "/releases/tag/"+defaultTag) {
		t.Error(text)
	}

	writeCount := len(f.listWriteRequests())
	if secondResult := f.requirePublish(t, directory).String(); strings.Contains(secondResult, "uploaded") || len(f.listWriteRequests()) != writeCount {
		t.Errorf("a second run wrote %v:\n%s", f.listWriteRequests()[writeCount:], secondResult)
	}
}

func TestBuildsWithEqualStartTimesGetSeparateReleases(t *testing.T) {
	f := newFixture(t, "")
	f.requirePublish(t, publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7"}, testBuild{OS: "centos7", CUDA: "9.2"}, testBuild{Label: "none", Edit: func(info *artifact.Info) {
		info.Build.Source.Ref, info.Build.Recipe.Features = "fix/master", nil
		info.Started = info.Started.In(time.FixedZone("", 3600))
	}}))
	actual := map[string]string{}
	for _, release := range f.ListReleases() {
		actual[release.Tag] = release.Name
	}
	if diff := cmp.Diff(map[string]string{
		defaultTag: "fedora28/1.9/jemalloc",
		"tf-r1.9-cpu-2018-07-24_160352-py2.7-fedora28.v3":                  "fedora28/1.9/jemalloc",
		"tf-r1.9-gpu-2018-07-24_160352-py3.6-centos7.v3.cuda9.2":           "centos7/1.9/cuda9.2+jemalloc",
		"tf-fix-master-cpu-2018-07-24_160352-py3.6-fedora28.v3-unlabelled": "fedora28/fix/master",
	}, actual); diff != "" {
		t.Error(diff)
	}
}

func TestTagCollectsAMatrixWithPagination(t *testing.T) {
	f, directory := newFixture(t, "wheels/1.9+a"), publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7"}, testBuild{CPU: "x86-64-v2"})
	testBuild{Python: "3.7"}.Write(t, filepath.Join(directory, artifact.FailedDir))
	f.PageSize, f.options.Draft, f.options.Prerelease = 2, true, true
	if result := f.requirePublish(t, directory); !f.getOnlyRelease(t).Draft || !result.Releases[0].Draft || len(result.Failed) != 1 {
		t.Errorf("--draft returned %+v", result)
	}
	for index := range 5 {
		f.AddRelease(fakegithub.Release{Tag: fmt.Sprint("other", index)})
	}
	f.options.Draft, f.options.Prerelease = false, false
	f.requirePublish(t, directory)
	assertComplete(t, f.ListReleases()[0], readExpectedAssets(true, directory))
	if releases := f.ListReleases(); len(releases) != 6 || !releases[0].Prerelease || releases[0].Tag != f.options.Tag || len(f.ListUploads()) != 12 {
		t.Errorf("%v after %v", summarizeReleases(releases), f.ListUploads())
	}
}

func TestDryRun(t *testing.T) {
	f := newFixture(t, "v1")
	f.requirePublish(t, publishtest.WriteArtifacts(t, testBuild{}))
	directory, writeCount := publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7"}), len(f.listWriteRequests())
	f.options.DryRun = true
	if text := f.requirePublish(t, directory).String(); strings.Count(text, "would upload") != 4 || strings.Count(text, "already there") != 4 || len(f.listWriteRequests()) != writeCount {
		t.Errorf("wrote %v:\n%s", f.listWriteRequests()[writeCount:], text)
	}
	requestCount := len(f.ListRequests())
	f.options.Token = ""
	if text := f.requirePublish(t, directory).String(); strings.Count(text, "would upload") != 8 || len(f.ListRequests()) != requestCount {
		t.Errorf("requests without a token: %v:\n%s", f.ListRequests()[requestCount:], text)
	}
}

func TestInvalidArtifactsAreRejectedBeforeAnyRequest(t *testing.T) {
	withEdit := func(edit func(*artifact.Info)) func(*testing.T, string) {
		return func(t *testing.T, directory string) { testBuild{Python: "3.7", Edit: edit}.Write(t, directory) }
	}
	for expectedMessage, corrupt := range map[string]func(*testing.T, string){
		`check "matmul" failed`: withEdit(func(info *artifact.Info) {
			info.Checks = append(info.Checks, artifact.Check{Name: "matmul", Status: artifact.Failed})
		}),
		"not passed the import check": withEdit(func(info *artifact.Info) { info.Checks[0].Status = artifact.NotChecked }),
		"compile failed":              withEdit(func(info *artifact.Info) { info.Failure = &artifact.Failure{Step: "compile"} }),
		"would rename":                withEdit(func(info *artifact.Info) { info.Wheel.File = "tensorflow-1!1.9-cp37-cp37m-linux_x86_64.whl" }),
		"has changed since": func(t *testing.T, directory string) {
			_ = os.WriteFile(testBuild{Python: "3.7"}.Write(t, directory), []byte("other"), 0o644)
		},
		"contain different wheels": func(t *testing.T, directory string) {
			testBuild{Content: "other"}.Write(t, filepath.Join(directory, "again"))
		},
		"no such file": func(_ *testing.T, directory string) { _ = os.RemoveAll(directory) },
		"only failed builds": func(t *testing.T, directory string) {
			_ = os.RemoveAll(directory)
			testBuild{}.Write(t, filepath.Join(directory, artifact.FailedDir))
		},
	} {
		t.Run(expectedMessage, func(t *testing.T) {
			f, directory := newFixture(t, "v1"), publishtest.WriteArtifacts(t, testBuild{})
			corrupt(t, directory)
			f.assertRejected(t, directory, expectedMessage)
			if requests := f.ListRequests(); len(requests) > 0 {
				t.Error(requests)
			}
		})
	}
}

func TestAPublishedAssetIsNeverReplaced(t *testing.T) {
	for _, noDigests := range []bool{false, true} {
		for _, tag := range []string{"", "v1"} {
			f, directory := newFixture(t, tag), publishtest.WriteArtifacts(t, testBuild{Content: "a"})
			f.NoDigests = noDigests
			f.requirePublish(t, directory)
			f.assertRejected(t, publishtest.WriteArtifacts(t, testBuild{Python: "2.7"}, testBuild{Content: "b"}), "never replaced")
			assertComplete(t, f.getOnlyRelease(t), readExpectedAssets(tag != "", directory))
		}
	}
}

func TestAnAssetWithEqualSizeAndOtherContentIsRejected(t *testing.T) {
	f := newFixture(t, "v1")
	f.NoDigests = true
	_, other, _ := testBuild{Content: "b"}.GenerateFiles()
	f.AddRelease(fakegithub.Release{Tag: "v1", Assets: []*fakegithub.Asset{{Name: wheelName, Data: other}}})
	f.assertRejected(t, publishtest.WriteArtifacts(t, testBuild{Content: "a"}), "never replaced")
}

func TestAnIdenticalRebuildReusesTheAssets(t *testing.T) {
	f, directory := newFixture(t, "v1"), publishtest.WriteArtifacts(t, testBuild{})
	f.Immutable = true
	f.requirePublish(t, directory)
	f.requirePublish(t, publishtest.WriteArtifacts(t, testBuild{Edit: func(info *artifact.Info) { info.Started = time.Now() }}))
	assertComplete(t, f.getOnlyRelease(t), readExpectedAssets(true, directory))
}

func TestAddingToAPublishedRelease(t *testing.T) {
	f, first, second := newFixture(t, "v1"), publishtest.WriteArtifacts(t, testBuild{}), publishtest.WriteArtifacts(t, testBuild{Python: "2.7"})
	f.AddRelease(fakegithub.Release{Tag: "v1", Name: "Spring", Body: "User text.\r\n"})
	f.requirePublish(t, first)
	f.options.Draft = true
	f.assertRejected(t, second, "already published")
	f.options.Draft = false
	f.requirePublish(t, second)

	release := f.getOnlyRelease(t)
	assertComplete(t, release, readExpectedAssets(true, first, second))
	if release.Name != "Spring" || !strings.HasPrefix(release.Body, "User text.\n") {
		t.Errorf("%q: %s", release.Name, release.Body)
	}
	if uploads := f.ListUploads(); uploads[3] != "v1/"+wheelName {
		t.Errorf("the wheel was uploaded before the assets that describe it: %v", uploads)
	}
}

func TestImmutableReleases(t *testing.T) {
	f := newFixture(t, "v1")
	f.Immutable = true
	f.requirePublish(t, publishtest.WriteArtifacts(t, testBuild{}))
	other := publishtest.WriteArtifacts(t, testBuild{Python: "2.7"})
	f.assertRejected(t, other, "immutable")
	requireInvalidRequest(t, CheckAccess(t.Context(), f.options), "immutable")

	if err := must(newClient(f.options)).DeleteRelease(t.Context(), f.getOnlyRelease(t).ID); err != nil {
		t.Fatal(err)
	}
	_, err := Publish(t.Context(), other, f.options)
	if err == nil || errcode.Of(err) != errcode.Failed || !strings.Contains(err.Error(), "used by an immutable release") {
		t.Errorf("reusing the tag, which creates a draft first, returned %T: %v", err, err)
	}
}

func TestTheAssetCountLimitIsEnforced(t *testing.T) {
	f, full := newFixture(t, "v1"), fakegithub.Release{Tag: "v1"}
	for index := range 997 {
		full.Assets = append(full.Assets, &fakegithub.Asset{Name: fmt.Sprint(index), Data: []byte("x")})
	}
	f.AddRelease(full)
	f.assertRejected(t, publishtest.WriteArtifacts(t, testBuild{}), "1001 assets")
}

func TestNotesEscapeMarkup(t *testing.T) {
	f := newFixture(t, "v1")
	directory := publishtest.WriteArtifacts(t, testBuild{Edit: func(info *artifact.Info) {
		info.Checks = append(info.Checks, artifact.Check{Name: "oldest CPU", Status: artifact.NotChecked, Detail: "no `qemu`\n# @all " + endMarker})
	}})
	f.requirePublish(t, directory)
	if expected := "- **Not checked:** `oldest CPU`: `no 'qemu' # @all < !-- /tfwheel -->`\n"; !strings.Contains(f.getOnlyRelease(t).Body, expected) {
		t.Error(f.getOnlyRelease(t).Body)
	}
}

func TestNotesAreTruncatedAtTheBodyLimit(t *testing.T) {
	sections := slices.Repeat([]string{strings.Repeat("x", 1000)}, 250)
	body := replaceNotes("Before", sections) + "After"
	if len(body) > maxBodyLength || !strings.Contains(body, "126 more wheels") {
		t.Errorf("%d bytes, ending %q", len(body), body[len(body)-100:])
	}
	if secondResult := replaceNotes(body, sections); secondResult != body {
		t.Error("writing the same notes again changed them")
	}
}
