package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/fsutil"
)

func TestTwoPythonsShareOneCompile(t *testing.T) {
	t.Parallel()
	testenv.Must(testenv.InstallExecutable("qemu-x86_64"))(t)
	f := newFixture(t, oldPython, currentPython)
	before := testenv.Must(fsutil.Scanner{}.ListFiles(f.sourceDir))(t)

	cells := f.buildCells()
	for i, python := range []string{oldPython, currentPython} {
		f.assertChecksPassed(f.readInfo(cells[i]), "import", "matmul", "convolution", "training", "oldest cpu")
		if actual := f.readBuildInfo(cells[i])["python"]; !strings.HasPrefix(actual, python+".") {
			t.Errorf("the wheel for %s was compiled with the headers of %s", python, actual)
		}
	}
	if cells[1].Reused < 8 {
		t.Errorf("the second Python ran %d actions and reused %d; the first ran %d", cells[1].Run, cells[1].Reused, cells[0].Run)
	}
	if after := testenv.Must(fsutil.Scanner{}.ListFiles(f.sourceDir))(t); after.Digest() != before.Digest() {
		t.Error("the build modified the source directory")
	}
	if _, err := os.Stat(filepath.Join(f.dir, "home")); err == nil {
		t.Error("the build created the home directory")
	}

	t.Run("a rerun compiles nothing", func(t *testing.T) {
		f := f.withT(t)
		for _, c := range f.buildCells() {
			if c.Run != 0 || c.Reused == 0 {
				t.Errorf("%s ran %d actions and reused %d", c.Cell, c.Run, c.Reused)
			}
		}
		f.assertContains(f.runCommand(0, append([]string{"build-matrix"}, f.flags...)...).stdout, "actions run", "pip install '"+cells[0].Wheel+"'")
	})

	t.Run("a corrupt cached wheel is not reused", func(t *testing.T) {
		f := f.withT(t)
		original := f.readFile(cells[1].Wheel)
		for _, cached := range testenv.Must(filepath.Glob(filepath.Join(f.cacheDir, "*", "*", filepath.Base(cells[1].Wheel))))(t) {
			f.requireNoError(os.WriteFile(cached, []byte("corrupt"), 0o644))
		}
		f.setFlag("--python", currentPython)
		if f.readFile(f.buildWheel("--check", "static").Wheel) != original {
			t.Error("the rebuilt wheel differs")
		}
	})

	t.Run("--from repeats the build and reports changed inputs", func(t *testing.T) {
		f := f.withT(t)
		f.editSource(greetingFile, `"hello"`, `"howdy"`)
		from := []string{"--from", filepath.Join(cells[0].Directory, artifact.InfoYAML), "--source", f.sourceDir}
		f.assertContains(f.runCommand(0, append([]string{"plan"}, from...)...).stdout, "changed since that build: the source")
		repeat := f.parseCells(f.runCommand(0, slices.Concat([]string{"build-wheel", "--json", "--pip-index", f.wheelDir}, from)...))[0]
		if len(repeat.Changes) != 1 || repeat.Cell == cells[0].Cell || f.readBuildInfo(repeat)["greeting"] != "howdy" {
			t.Errorf("expected one changed input, a new cell name and the edited greeting, got %+v", repeat)
		}

		shell := f.newCommand(slices.Concat([]string{"shell", "--pip-index", f.wheelDir}, from)...)
		shell.Stdin = strings.NewReader("cat " + greetingFile + "; bazel build //tensorflow/core:kernels && echo compiled; python --version")
		f.assertContains(f.startCommand(shell)(0).stdout, "howdy", "compiled", "Python "+oldPython)
	})
}

func TestWheelTargetBuildAndChecks(t *testing.T) {
	t.Parallel()
	testenv.Must(testenv.InstallExecutable("qemu-x86_64"))(t)
	f := newFixture(t, currentPython)
	f.editSource("tensorflow/core/public/version.h", "TF_MINOR_VERSION 1", "TF_MINOR_VERSION 2")

	c := f.buildWheel("--cpu", "avx", "--test-target", "//tensorflow/core:kernels_test", "--configure", "TF_NEED_GCP=1", "--check", "smoke",
		"--bazel-args", `'--copt=-DMINIATURE_MARK="a,b;$(id)"' --cxxopt='-D_GLIBCXX_USE_CXX11_ABI=0'`)
	f.assertChecksPassed(f.readInfo(c), "import", "matmul", "bazel tests")
	f.assertContains(filepath.Base(c.Wheel), "tensorflow-0.2.0+", ".avx.h")
	buildInfo := f.readBuildInfo(c)
	f.assertContains(buildInfo["features"], "gcp")
	f.assertContains(buildInfo["mark"], "a,b;$(id)")
	if buildInfo["cxx11_abi"] != "0" || strings.Contains(buildInfo["isa"], "avx2") {
		t.Errorf("expected cxx11_abi=0 and no avx2, got %v", buildInfo)
	}

	t.Run("a wheel that needs a newer CPU than its label fails", func(t *testing.T) {
		f := f.withT(t)
		f.editSource("tensorflow/core/BUILD", `copts = ["-O3"]`, `copts = ["-O3", "-mavx2", "-mfma"]`)
		failed := f.parseCells(f.startCommand(f.newBuildCommand("--cpu", "avx"))(1))[0]
		f.assertContains(failed.Directory, artifact.FailedDir)
		f.assertContains(failed.Failure.Error, "oldest cpu")
		if wheels, _ := filepath.Glob(filepath.Join(failed.Directory, "*.whl")); failed.Wheel != "" || len(wheels) != 1 {
			t.Errorf("reported wheel %q and wheel files %q, expected no reported wheel and one file", failed.Wheel, wheels)
		}
	})
}

func TestFailureIsDiagnosedAndCacheIsPreserved(t *testing.T) {
	t.Parallel()
	f := newFixture(t, oldPython, currentPython)
	f.flags = append(f.flags, "--check", "static")
	f.editSource("tensorflow/python/pywrap_tensorflow.cc", "\nnamespace", "\n#if PY_MINOR_VERSION == 6\n#include <zstd_nowhere.h>\n#endif\nnamespace")

	failed := f.runCommand(1, append([]string{"build-matrix"}, f.flags...)...)
	f.assertContains(failed.stdout, `stopped at the step "compile"`, "pywrap_tensorflow.cc", "the header zstd_nowhere.h is missing", "--system-package", "tfwheel shell --runner host")
	f.assertContains(failed.stderr, "1 of 2 builds failed")
	logs, _ := filepath.Glob(filepath.Join(f.outputDir, artifact.FailedDir, "*py3.6*", artifact.LogFile))
	wheels, _ := filepath.Glob(filepath.Join(f.outputDir, "*py3.12*", "*.whl"))
	if len(logs) != 1 || len(wheels) != 1 {
		t.Fatalf("expected one log and one wheel, got %q and %q", logs, wheels)
	}
	f.assertContains(f.readFile(logs[0]), "zstd_nowhere.h: No such file")

	if cells := f.parseCells(f.startCommand(f.newBuildCommand("--fail-fast", "--bazel-args", "--no_such_flag"))(1)); cells[0].Failure.Fix == "" || cells[1].Result == "ok" {
		t.Errorf("with --fail-fast: %+v", cells)
	}
	f.assertContains(f.startCommand(f.newBuildCommand("--pip-package", "no-such-package"))(1).stdout, "the package index has no no-such-package")
	f.assertContains(f.startCommand(f.newBuildCommand("--patch", f.writeFile("bad.patch", "--- a/gone\n+++ b/gone\n@@ -1 +1 @@\n-a\n+b\n")))(1).stdout, "a patch does not apply")

	f.editSource("tensorflow/python/pywrap_tensorflow.cc", "zstd_nowhere.h", "stdio.h")
	f.setFlag("--python", oldPython)
	if fixed := f.buildWheel(); fixed.Run > 4 || fixed.Reused == 0 {
		t.Errorf("after the fix, the build ran %d actions and reused %d", fixed.Run, fixed.Reused)
	}
}
