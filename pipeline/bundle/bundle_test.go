package bundle

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
	"tfwheel/matrix"
	"tfwheel/pipeline/artifact"
)

const packageFile = "six-1.16.0-py3-none-any.whl"

func newManifest() Manifest {
	manifest := Manifest{TfwheelVersion: "1.0", Request: matrix.Request{OS: "centos7"}, Rules: []string{"distros: []\n"}, Image: "centos@sha256:00"}
	build := &manifest.Build
	build.Source.Version, build.Distro.Name, build.Python.Version, build.CPU.Name = "1.14.0", "centos7", "3.6", "x86-64-v3"
	build.Bazel.Version, build.Recipe.Target = "0.24.1", "//tensorflow/tools/pip_package:build_pip_package"
	return manifest
}

func writeBundle(t *testing.T, manifest Manifest) string {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(os.CopyFS(dir, fstest.MapFS{InputsFile: {}, packageFile: {}}), Finalize(dir, manifest)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOpenReadsWhatFinalizeWrote(t *testing.T) {
	expected := newManifest()
	dir := writeBundle(t, expected)
	expected.FormatVersion = FormatVersion
	opened := testenv.Must(Open(dir))(t)
	if diff := cmp.Diff(expected, opened.Manifest); diff != "" {
		t.Error(diff)
	}
	if opened.Dir != dir || opened.Sums[packageFile] == "" {
		t.Errorf("got Dir %q and Sums %v, expected %q and a checksum for %s", opened.Dir, opened.Sums, dir, packageFile)
	}
}

func TestOpenRejectsAnInvalidBundle(t *testing.T) {
	replaceManifest := func(text string) func(string) error {
		return func(dir string) error {
			return errors.Join(os.WriteFile(filepath.Join(dir, ManifestFile), []byte(text), 0o644), artifact.WriteSums(dir))
		}
	}
	for name, c := range map[string]struct {
		modify   func(dir string) error
		expected string
	}{
		"missing package": {func(dir string) error { return os.Remove(filepath.Join(dir, packageFile)) }, packageFile},
		"modified inputs": {func(dir string) error { return os.WriteFile(filepath.Join(dir, InputsFile), []byte("x"), 0o644) }, InputsFile + " has changed"},
		"unlisted inputs": {
			func(dir string) error {
				return errors.Join(os.Remove(filepath.Join(dir, InputsFile)), artifact.WriteSums(dir))
			},
			"does not list " + InputsFile,
		},
		"malformed manifest": {replaceManifest("{"), ManifestFile + ": "},
		"newer format":       {replaceManifest(`{"format_version": 999}`), "upgrade tfwheel"},
		"empty build":        {replaceManifest(`{"format_version": 1}`), `"build`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := writeBundle(t, newManifest())
			if err := c.modify(dir); err != nil {
				t.Fatal(err)
			}
			if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c.expected) {
				t.Errorf("got %v, expected %q", err, c.expected)
			}
		})
	}
}
