package wheel

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/wheel/wheeltest"
)

const stockName = "tensorflow-1.14.0-py3-none-any.whl"

func newStockFiles() wheeltest.Files {
	return wheeltest.New(stockName, wheeltest.Files{
		"tensorflow-1.14.0.data/purelib/tensorflow/__init__.py": "",
		"tensorflow-1.14.0.dist-info/metadata.json":             `{"version": "1.14.0"}`,
		"tool":      "#!/bin/sh\n",
		"z, é.text": "tensorflow-1.14.0.dist-info/",
	}, "Requires-Dist: protobuf (>=3.6.1)")
}

func mustRelabel(t *testing.T, src string, options Options) string {
	t.Helper()
	return testenv.Must(Relabel(src, t.TempDir(), options))(t)
}

// runPythonModule runs a module with a real interpreter, which has pip and wheel installed.
func runPythonModule(t *testing.T, version string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Must(testenv.InstallPython(version))(t), append([]string{"-B", "-m"}, args...)...)
	cmd.Env = []string{"HOME=" + t.TempDir(), "LC_ALL=C.UTF-8"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
}

func TestRelabel(t *testing.T) {
	path := mustRelabel(t, wheeltest.Save(t, stockName, newStockFiles().Zip(t)), Options{Label: "Fedora28-v3"})
	if got := filepath.Base(path); got != "tensorflow-1.14.0+fedora28.v3-py3-none-any.whl" {
		t.Errorf("got the name %s", got)
	}
	files := wheeltest.Read(t, path)
	const stem = "tensorflow-1.14.0+fedora28.v3"
	expected := []string{
		stem + ".data/purelib/tensorflow/__init__.py", stem + ".dist-info/METADATA", stem + ".dist-info/RECORD", stem + ".dist-info/WHEEL",
		"tool", "z, é.text",
	}
	if diff := cmp.Diff(expected, slices.Sorted(maps.Keys(files))); diff != "" {
		t.Error(diff)
	}
	record := testenv.Must(parseRecord([]byte(files[stem+".dist-info/RECORD"])))(t)
	if diff := cmp.Diff(expected, slices.Sorted(maps.Keys(record))); diff != "" {
		t.Error(diff)
	}
	runPythonModule(t, "3.12", "wheel", "unpack", "--dest", t.TempDir(), path) // verifies each hash
}

// pip 21 has both the current resolver and the legacy one, to which older Pythons are limited.
func TestPipAppliesLabelAndConstraints(t *testing.T) {
	src := wheeltest.Save(t, stockName, newStockFiles().Zip(t))
	path := mustRelabel(t, src, Options{Label: "el7.v3", Constraints: []string{"protobuf<3.20", "six<2"}})
	install := []string{"pip", "install", "--no-index", "--disable-pip-version-check", "tensorflow==1.14.0+el7.v3"}
	for _, available := range []string{
		path,
		wheeltest.Write(t, "protobuf-3.19.6-py3-none-any.whl", nil, "Requires-Dist: six"),
		wheeltest.Write(t, "protobuf-4.21.0-py3-none-any.whl", nil),
		wheeltest.Write(t, "six-1.16.0-py3-none-any.whl", nil),
		wheeltest.Write(t, "six-2.0.0-py3-none-any.whl", nil),
	} {
		install = append(install, "--find-links", filepath.Dir(available))
	}
	for version, flags := range map[string][]string{"3.12": nil, "3.6": {"--use-deprecated=legacy-resolver"}} {
		target := t.TempDir()
		runPythonModule(t, version, slices.Concat(install, flags, []string{"--target", target})...)
		got, _ := fs.Glob(os.DirFS(target), "*.dist-info")
		if diff := cmp.Diff([]string{"protobuf-3.19.6.dist-info", "six-1.16.0.dist-info", "tensorflow-1.14.0+el7.v3.dist-info"}, got); diff != "" {
			t.Errorf("Python %s: %s", version, diff)
		}
	}
}

func TestRelabelIsDeterministic(t *testing.T) {
	// Each build has a different order (in the archive and in RECORD), timestamp and umask.
	buildWheel := func(modTime time.Time, umask fs.FileMode) string {
		var buffer bytes.Buffer
		archive := zip.NewWriter(&buffer)
		for path, content := range newStockFiles() {
			header := &zip.FileHeader{Name: path, Method: zip.Deflate, Modified: modTime}
			header.SetMode(0o666 &^ umask)
			if path == "tool" {
				header.SetMode(0o777 &^ umask)
			}
			testenv.Must(io.WriteString(testenv.Must(archive.CreateHeader(header))(t), content))(t)
		}
		testenv.Must(archive.Create(modTime.Format("2006/")))(t)
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		return wheeltest.Save(t, stockName, buffer.Bytes())
	}
	for _, options := range []Options{{}, {Label: "a", Constraints: []string{"six<2"}}} {
		first := mustRelabel(t, buildWheel(time.Unix(1e9, 0), 0o022), options)
		for _, other := range []string{mustRelabel(t, buildWheel(time.Unix(17e8, 0), 0o077), options), mustRelabel(t, first, options)} {
			if !bytes.Equal(testenv.Must(os.ReadFile(first))(t), testenv.Must(os.ReadFile(other))(t)) {
				t.Errorf("%+v produced different bytes", options)
			}
		}
		archive := testenv.Must(Open(first))(t)
		for _, file := range archive.Files {
			if expected := map[bool]fs.FileMode{true: 0o755, false: 0o644}[file.Name == "tool"]; file.Mode() != expected {
				t.Errorf("%s has the mode %v", file.Name, file.Mode())
			}
		}
		archive.Close()
	}
}

func TestNoLabelKeepsNameAndMetadata(t *testing.T) {
	expected := newStockFiles()
	src := wheeltest.Save(t, stockName, expected.Zip(t))
	path := testenv.Must(Relabel(src, filepath.Dir(src), Options{Constraints: []string{"protobuf<3.20"}}))(t)
	got := wheeltest.Read(t, path)
	delete(got, "tensorflow-1.14.0.dist-info/RECORD")
	delete(expected, "tensorflow-1.14.0.dist-info/RECORD")
	if diff := cmp.Diff(expected, got); diff != "" || path != src {
		t.Errorf("%s: %s", path, diff)
	}
}

func TestRelabelReplacesALabel(t *testing.T) {
	src := wheeltest.Write(t, "tensorflow-2.19.0.dev0+selfbuilt-py3-none-any.whl", nil)
	path := mustRelabel(t, src, Options{Label: "v3"})
	if version := findField(testenv.Must(ReadMetadata(path))(t), "Version"); version != "2.19.0.dev0+v3" || !strings.Contains(path, version) {
		t.Errorf("%s has the version %s", path, version)
	}
}

func TestFailedRelabelWritesNoFile(t *testing.T) {
	intact := newStockFiles().Zip(t)
	lastHeader := bytes.LastIndex(intact, []byte("PK\x03\x04"))
	corrupted := slices.Clone(intact)
	corrupted[lastHeader] = 0
	for name, c := range map[string]struct {
		data    []byte
		options Options
	}{
		"label":      {intact, Options{Label: "../a"}},
		"constraint": {intact, Options{Label: "a", Constraints: []string{"six"}}},
		"member":     {corrupted, Options{Label: "a"}},
	} {
		dir := t.TempDir()
		_, err := Relabel(wheeltest.Save(t, stockName, c.data), dir, c.options)
		if entries, _ := os.ReadDir(dir); err == nil || len(entries) > 0 {
			t.Errorf("an invalid %s returned %v, and the output directory contains %v", name, err, entries)
		}
	}
}

func FuzzRelabel(f *testing.F) {
	f.Add(newStockFiles().Zip(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		src := wheeltest.Save(t, stockName, data)
		path, err := Relabel(src, filepath.Dir(src), Options{Label: "a"})
		if err != nil {
			return
		}
		archive, err := Open(path)
		if err != nil {
			t.Fatalf("cannot open the relabelled wheel: %v", err)
		}
		archive.Close()
	})
}
