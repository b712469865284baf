package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/process"
)

// newWarmFixture returns a fixture that has completed one build with all caches enabled.
func newWarmFixture(t *testing.T, prepare func(*fixture)) (f *fixture, buildInfo map[string]string) {
	f = newFixture(t, currentPython)
	remote, stop, err := testenv.StartNginx(filepath.Join(f.dir, "nginx"), "127.0.0.1", "")
	f.requireNoError(err)
	t.Cleanup(stop)
	f.flags = append(f.flags, "--check", "static", "--remote-cache", remote)
	prepare(f)
	return f, f.readBuildInfo(f.buildWheel())
}

// invalidationCase is an input change that a cache could miss, and the build info key that must change with it.
type invalidationCase struct {
	name, key string
	change    func(*fixture)
}

// assertCacheInvalidated applies the changes cumulatively, so each build sees the cache entries of all earlier ones.
func (f *fixture) assertCacheInvalidated(buildInfo map[string]string, cases ...invalidationCase) {
	parent := f.T
	for _, c := range cases {
		parent.Run(c.name, func(t *testing.T) {
			f.T = t
			c.change(f)
			warm := f.buildWheel()
			before, wheel := buildInfo[c.key], f.readFile(warm.Wheel)
			if buildInfo = f.readBuildInfo(warm); buildInfo[c.key] == before {
				t.Errorf("%s is still %q", c.key, before)
			}
			cold := f.buildWheel("--no-cache")
			if cold.Reused != 0 || f.readFile(cold.Wheel) != wheel {
				t.Errorf("a cold build, which reused %d actions, produces a different wheel:\n%v\n%v", cold.Reused, f.readBuildInfo(cold), buildInfo)
			}
		})
	}
}

func TestToolchainChangesInvalidateCache(t *testing.T) {
	t.Parallel()
	install := func(f *fixture, compiler string) {
		f.writeFile("site/bin/gcc", fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", process.Quote(compiler, "-isystem", filepath.Join(f.dir, "site/include"))))
	}
	f, buildInfo := newWarmFixture(t, func(f *fixture) {
		install(f, "/usr/bin/gcc")
		f.writeFile("site/include/unrelated.h", "")
		f.setFlag("--compiler", filepath.Join(f.dir, "site/bin/gcc"))
		f.installPython(currentPython)
		f.writeSiteObject("first object")
		f.writeFile("site.bazelrc", "")
		f.writeFile("my source/.bazelrc.user", fmt.Sprintf("import %[1]s/site.bazelrc\nbuild --linkopt=%[1]s/site.o\n", f.dir))
	})
	f.assertCacheInvalidated(buildInfo,
		// No depfile names a header that was absent, so Bazel alone cannot see this one.
		invalidationCase{"other system headers", "site", func(f *fixture) { f.writeFile("site/include/miniature_site.h", "#define MINIATURE_SITE 2\n") }},
		invalidationCase{"another CPU target", "isa", func(f *fixture) { f.setFlag("--cpu", "x86-64-v2") }},
		invalidationCase{"another compiler at the same path", "compiler", func(f *fixture) { install(f, testenv.Must(testenv.InstallSiteCompiler())(f)) }},
	)
	f.T = t
	f.assertEditsChangeWheel()
}

// installPython replaces the Python at one fixed path.
func (f *fixture) installPython(version string) {
	prefix := filepath.Join(f.dir, "python")
	f.requireNoError(os.RemoveAll(prefix))
	f.startCommand(exec.Command("cp", "-a", filepath.Join(testenv.Must(testenv.InstallPython(version))(f), "..", ".."), prefix))(0)
	f.setFlag("--python", filepath.Join(prefix, "bin", "python3"))
}

// writeSiteObject compiles site.o, which adds text to every binary that it is linked into.
func (f *fixture) writeSiteObject(text string) {
	source := f.writeFile("site.c", fmt.Sprintf("__attribute__((constructor)) static void retain_text(void) { const char *volatile text = %q; (void)text; }", text))
	f.startCommand(exec.Command("/usr/bin/gcc", "-fPIC", "-c", source, "-o", filepath.Join(f.dir, "site.o")))(0)
}

// assertEditsChangeWheel changes inputs that Bazel's action keys or a modification time would miss. Each
// expected value is known, so no cold build is needed for comparison.
func (f *fixture) assertEditsChangeWheel() {
	assertBuildInfo := func(change, key, expected string) {
		f.Helper()
		if actual := f.readBuildInfo(f.buildWheel())[key]; !strings.Contains(actual, expected) {
			f.Errorf("after %s, %s is %q, expected %q", change, key, actual, expected)
		}
	}
	f.installPython(currentPython + ".3")
	assertBuildInfo("another Python at the same path", "python", currentPython+".3")

	f.editSource(greetingFile, `"hello"`, `"howdy"`)
	assertBuildInfo("an edit of the same size and time", "greeting", "howdy")

	link, greeting := filepath.Join(f.sourceDir, greetingFile), f.readFile(f.sourceDir, greetingFile)
	f.requireNoError(os.Remove(link))
	f.requireNoError(os.Symlink(f.writeFile("greeting.cc", greeting), link))
	if c := f.buildWheel(); c.Run != 0 {
		f.Errorf("a symlink to the same content ran %d actions", c.Run)
	}
	f.writeFile("greeting.cc", strings.Replace(greeting, "howdy", "linked", 1))
	assertBuildInfo("an edit of a symlink's target", "greeting", "linked")

	f.writeFile("site.bazelrc", "build --copt=-DMINIATURE_MARK=imported\n")
	assertBuildInfo("an edit of an imported rc file", "mark", "imported")

	f.writeSiteObject("second object")
	archive := testenv.Must(zip.OpenReader(f.buildWheel().Wheel))(f)
	defer archive.Close()
	if !slices.ContainsFunc(archive.File, func(file *zip.File) bool {
		content, _ := fs.ReadFile(archive, file.Name) // a directory has none
		return bytes.Contains(content, []byte("second object"))
	}) {
		f.Error("the wheel does not contain the replaced object that --linkopt names")
	}
}
