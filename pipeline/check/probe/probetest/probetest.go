// Package probetest provides a fake TensorFlow, and compiles shared libraries, for tests.
package probetest

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/check/probe"
	"tfwheel/pipeline/wheel/wheeltest"
)

// WheelName is a file name for the fake that any Python 3 installs.
const WheelName = "tensorflow-2.0.0-py3-none-linux_x86_64.whl"

var (
	//go:embed testdata/fake_tensorflow.py
	moduleSource string
	//go:embed testdata/kernels.c
	kernelsSource string
)

// CompileLibrary compiles C source with the real compiler, and returns the content of the shared library.
func CompileLibrary(t testing.TB, source string, flags ...string) string {
	t.Helper()
	outputPath := filepath.Join(t.TempDir(), "out.so")
	args := slices.Concat([]string{"-shared", "-fPIC", "-O1", "-o", outputPath, "-Wl,--as-needed", "-x", "c", "-", "-x", "none"}, flags)
	compiler := exec.CommandContext(t.Context(), testenv.Must(testenv.InstallExecutable("g++"))(t), args...)
	compiler.Stdin = strings.NewReader(source)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(testenv.Must(os.ReadFile(outputPath))(t))
}

// NewFakeTensorFlow returns a minimal tensorflow package. macros select the defects in testdata/kernels.c.
func NewFakeTensorFlow(t testing.TB, macros ...string) wheeltest.Files {
	t.Helper()
	return wheeltest.Files{"tensorflow/__init__.py": moduleSource, "tensorflow/kernels.so": CompileLibrary(t, kernelsSource, macros...)}
}

// InstallFiles writes files to the probe's directory, which is faster than creating a virtual environment.
func InstallFiles(t testing.TB, python string, files wheeltest.Files) *probe.Installation {
	t.Helper()
	files = maps.Clone(files)
	files[probe.ScriptFile] = string(probe.Script)
	archive, dir := files.Zip(t), t.TempDir()
	if err := os.CopyFS(dir, testenv.Must(zip.NewReader(bytes.NewReader(archive), int64(len(archive))))(t)); err != nil {
		t.Fatal(err)
	}
	return &probe.Installation{Dir: dir, Python: python}
}
