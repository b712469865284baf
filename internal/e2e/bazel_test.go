package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
)

// tensorFlow19Bazel is the default of TensorFlow 1.9.
const tensorFlow19Bazel = "0.17.2"

// assertBazelWorks builds for two Pythons with downloads from a mirror and a secret variable.
func (f *fixture) assertBazelWorks(version string) {
	f.addExternalRepositories()
	f.setFlag("--bazel-binary", testenv.Must(testenv.InstallBazel(version))(f))
	flags, checks := []string{"--check", "smoke"}, []string{"import", "matmul"}
	if version != "0.26.1" && version != "2.0.0" { // their cc_test downloads Java tools
		flags, checks = append(flags, "--test-target", "//tensorflow/core:kernels_test"), append(checks, "bazel tests")
	}
	const secret = "s3cret-value"
	cells := f.buildCells(append(flags, "--secret-env", "file://"+f.writeFile("secrets.env", "LICENSE="+secret))...)
	f.assertSecretAbsent(secret, f.outputDir, filepath.Join(f.cacheDir, string(cache.Workspaces)))
	for _, c := range cells {
		f.assertChecksPassed(f.readInfo(c), checks...)
		f.assertUsesExternalRepositories(c)
	}
	if actual := f.readInfo(cells[0]).Build.Bazel.Version; !strings.HasPrefix(actual, version) {
		f.Errorf("built with Bazel %s, expected %s", actual, version)
	}
	if cells[1].Reused < 8 || cells[1].Run == 0 {
		f.Errorf("the second Python ran %d actions and reused %d", cells[1].Run, cells[1].Reused)
	}
	if log := f.readFile(cells[0].Directory, artifact.LogFile); strings.Contains(log, "\x1b") || regexp.MustCompile(`(?m)^\[\d+ / \d+\]`).MatchString(log) {
		f.Errorf("the log contains Bazel's progress display:\n%q", log)
	}
}

// assertProgressCountsHits rebuilds in a new workspace, and stalls an action until a status line shows cache hits.
func (f *fixture) assertProgressCountsHits() {
	fsutil.RemoveAll(filepath.Join(f.cacheDir, string(cache.Workspaces)))
	f.editSource("tensorflow/BUILD", `cmd = "`, `cmd = "while [ -e `+f.writeFile("block.lock", "")+` ]; do sleep 0.1; done; `)
	f.setFlag("--python", oldPython)
	stderrFile := testenv.Must(os.Create(filepath.Join(f.dir, "stderr")))(f)
	defer stderrFile.Close()
	build := f.newBuildCommand("--check", "static")
	build.Stderr = stderrFile
	f.requireNoError(build.Start())
	status := regexp.MustCompile(`\] compile, \w+: \d+ / \d+ actions, \d\d cache hits`)
	f.waitUntil("a status line with cache hits", func() bool { return status.MatchString(f.readFile(stderrFile.Name())) })
	f.requireNoError(os.Remove(filepath.Join(f.dir, "block.lock")))
	f.requireNoError(build.Wait())
}

func TestBazel017BuildsAndReportsProgress(t *testing.T) {
	t.Parallel()
	f := newFixture(t, oldPython, currentPython)
	f.assertBazelWorks(tensorFlow19Bazel)
	f.assertProgressCountsHits()
}

func TestDownloadsAndCanariesFailBeforeTheCompile(t *testing.T) {
	t.Parallel()
	f := newFixture(t, currentPython)
	f.setFlag("--check", "static")
	assertFailsAt := func(step, expected string) {
		t.Helper()
		c := f.parseCells(f.startCommand(f.newBuildCommand())(1))[0]
		if f.assertContains(c.Failure.Error, expected); c.Failure.Step != step {
			t.Errorf("failed at the step %q, expected %q", c.Failure.Step, step)
		}
		if objects, _ := filepath.Glob(filepath.Join(f.cacheDir, "workspaces/*/tensorflow/bazel-bin/tensorflow/core/_objs/kernels/*.o")); len(objects) > 0 {
			t.Errorf("kernels were compiled before the failure: %q", objects)
		}
	}

	origin := httptest.NewServer(http.NotFoundHandler())
	defer origin.Close()
	f.setFlag("--download-mirror", origin.URL)
	f.editSource("WORKSPACE", "\nstubs()\n", `
stubs()
load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
http_archive(name = "missing", urls = ["`+origin.URL+`/missing.zip"], sha256 = "`+strings.Repeat("0", 64)+`")
`)
	f.editSource("tensorflow/tools/pip_package/BUILD", `"setup.py",`, `"setup.py", "@missing//:LICENSE",`)
	assertFailsAt("download", "missing.zip")
	f.editSource("tensorflow/tools/pip_package/BUILD", ` "@missing//:LICENSE",`, "")

	f.editSource("tensorflow/core/ops/ops.cc", "#include", "#error incompatible toolchain\n#include")
	assertFailsAt("canaries", "incompatible toolchain")
	f.editSource("tensorflow/core/ops/ops.cc", "#error incompatible toolchain\n", "")

	f.editSource("tensorflow/python/BUILD", `"op_wrappers"`, `"renamed_in_a_fork"`)
	f.assertContains(f.startCommand(f.newBuildCommand())(0).stderr, "skipping the canaries")
}
