package python

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/venv"
)

func writeFiles(t *testing.T, root string, files map[string]string) string {
	t.Helper()
	return testenv.Must(root, testenv.WriteFiles(root, files))(t)
}

// assertHashCoverage writes each file below root in turn, and checks whether that changes the hash.
func assertHashCoverage(t *testing.T, root string, computeHash func() string, expectedChanges map[string]bool) {
	t.Helper()
	for name, expected := range expectedChanges {
		previous := computeHash()
		writeFiles(t, root, map[string]string{name: "modified"})
		if changed := computeHash() != previous; changed != expected {
			t.Errorf("%s: hash changed is %t, expected %t", name, changed, expected)
		}
	}
}

func TestInterpreterHashCoversExecutableLibraryAndHeaders(t *testing.T) {
	prefix := writeFiles(t, t.TempDir(), map[string]string{"python": "", "libpython3.6m.so": ""})
	interpreter := Interpreter{Executable: prefix + "/python", Library: prefix + "/libpython3.6m.so", Include: prefix + "/include/python3.6m", Multiarch: "x86_64-linux-gnu"}
	if _, err := interpreter.computeHash(); err == nil || !strings.Contains(err.Error(), "development package") {
		t.Errorf("without Python.h: got %v", err)
	}
	writeFiles(t, prefix, map[string]string{"include/python3.6m/Python.h": ""})
	assertHashCoverage(t, prefix, func() string { return testenv.Must(interpreter.computeHash())(t) }, map[string]bool{
		"python": true, "libpython3.6m.so": true, "include/python3.6m/Python.h": true, "include/x86_64-linux-gnu/python3.6m/pyconfig.h": true,
		"include/python2.7/Python.h": false,
	})
}

func TestEnvHashCoversPackagesAndHeaders(t *testing.T) {
	const sitePackages = "lib/python3.6/site-packages/"
	dir := writeFiles(t, t.TempDir(), map[string]string{"base/include/python3.6m/Python.h": "", sitePackages + "six.py": ""})
	readEnv := func(baseHash string) Env { return testenv.Must(hashEnv(Interpreter{Version: "3.6"}, baseHash, dir))(t) }
	assertHashCoverage(t, dir, func() string { return readEnv("base").Hash }, map[string]bool{
		"base/include/python3.6m/Python.h": true, sitePackages + "six.py": true, sitePackages + "numpy/core/include/a.h": true,
		sitePackages + "six.pyc": false, sitePackages + "__pycache__/six": false, sitePackages + "six-1.0.dist-info/RECORD": false,
	})
	if readEnv("base").Hash == readEnv("other base").Hash {
		t.Error("the hash does not cover the base interpreter")
	}
	writeFiles(t, dir, map[string]string{sitePackages + "wheel.py": "", sitePackages + "wheel-0.37.dist-info/RECORD": "wheel.py,,\n"})
	assertHashCoverage(t, dir, func() string { return readEnv("base").Packages["wheel-0.37"] }, map[string]bool{
		sitePackages + "wheel.py": true, sitePackages + "other.py": false,
	})
}

func TestFindMatchesTheReportedVersion(t *testing.T) {
	formatFake := func(version string) string {
		return "#!/bin/sh\nprintf '{\"Executable\": \"%s\", \"Version\": \"" + version + "\"}' \"$0\"\n"
	}
	dir := writeFiles(t, t.TempDir(), map[string]string{"python2.7": "#!/bin/sh\nexit 127\n", "python3": formatFake("3.9"), "python2": formatFake("2.7")})
	t.Setenv("PATH", dir)
	for versionOrPath, expected := range map[string]string{"": "python3", "3.9": "python3", "2.7": "python2", dir + "/python2": "python2"} {
		if interpreter, err := FindInterpreter(t.Context(), versionOrPath); err != nil || interpreter.Executable != filepath.Join(dir, expected) {
			t.Errorf("Find(%q) = %q, %v; expected %s", versionOrPath, interpreter.Executable, err, expected)
		}
	}
	if _, err := FindInterpreter(t.Context(), "3.6"); err == nil || !strings.Contains(err.Error(), "--python") {
		t.Errorf("a missing version returned %v", err)
	}
}

func TestPrepare(t *testing.T) {
	base := testenv.Must(InspectInterpreter(t.Context(), testenv.Must(testenv.InstallPython("3.12"))(t)))(t)
	store := cache.Cache(t.TempDir())
	prepareEnv := func() Env {
		return testenv.Must(PrepareEnv(t.Context(), store, Spec{Base: base, Index: venv.Index{URL: string(store) + "/none", Cache: store}}, io.Discard))(t)
	}
	env := prepareEnv()

	t.Run("redirects the headers", func(t *testing.T) {
		script := "import sysconfig; open(sysconfig.get_path('include') + '/Python.h')"
		testenv.Must(process.Command{Args: []string{env.Bin(), "-B", "-c", script}}.Output(t.Context()))(t)
		if ownsHeaders, err := env.ProbeImports(t.Context(), []string{"json"}); err != nil || !ownsHeaders {
			t.Errorf("Probe = %t, %v", ownsHeaders, err)
		}
		if _, err := env.ProbeImports(t.Context(), []string{"numpy"}); err == nil {
			t.Error("Probe imported a package that is not installed")
		}
	})
	t.Run("reads requirements", func(t *testing.T) {
		for name, script := range map[string]string{
			"setup.py":     "import setuptools; print('log'); setuptools.setup(install_requires=['six >= 1.10', None])",
			"setup.py.tpl": "REQUIRED_PACKAGES = ['six >= 1.10']; open('not_built_yet')",
		} {
			sourceDir := writeFiles(t, t.TempDir(), map[string]string{"setuptools.py": "", "tensorflow/tools/pip_package/" + name: script})
			if requirements, err := env.ReadRequirements(t.Context(), sourceDir); !slices.Equal(requirements, []string{"six >= 1.10"}) {
				t.Errorf("%s: got %q, %v", name, requirements, err)
			}
		}
	})
	t.Run("recreates only a modified environment", func(t *testing.T) {
		for _, test := range []struct {
			name        string
			expectReuse bool
		}{{"extra.pyc", true}, {"extra.py", false}} {
			writeFiles(t, env.SitePackages(), map[string]string{test.name: ""})
			current := prepareEnv()
			_, err := os.Stat(filepath.Join(current.SitePackages(), test.name))
			if reused := err == nil; reused != test.expectReuse || current.Hash != env.Hash || current.Dir != env.Dir {
				t.Errorf("%s: reused is %t, and the environment is %s; it was %s", test.name, reused, current.Dir, env.Dir)
			}
		}
	})
}
