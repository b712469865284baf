package compile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/toolchain"
)

// createHostTree returns a tree with a fake compiler, and the path of that compiler's only header.
// Its Bazel writes one entry to the disk cache, and then waits.
func createHostTree(t *testing.T) (fake tree, header string) {
	fake, _ = createFakeTree(t, resolveHeadline(t), `for flag; do case $flag in --disk_cache=*) touch "${flag#*=}/entry";; esac; done
exec sleep 600`)
	site := t.TempDir()
	fake.env.Build.Distro.Host = true
	fake.tools.compiler.path, header = filepath.Join(site, "bin", "gcc"), filepath.Join(site, "include", "a.h")
	writeFile(t, header, "original")
	writeFile(t, fake.tools.compiler.path, fmt.Sprintf("#!/bin/sh\nprintf '#include \"...\" search starts here:\\n %s\\nEnd of search list' >&2", filepath.Dir(header)))
	var err error
	fake.tools.compiler.hash, err = hashToolchain(t.Context(), fake.env.Build, fake.tools.compiler, toolchain.Hash)
	requireNoError(t, err)
	fake.env.started = time.Now()
	time.Sleep(20 * time.Millisecond) // file times are coarser than the clock
	return fake, header
}

func fileExists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func TestStoppedCompileVerifiesTheToolchain(t *testing.T) {
	for content, expectKept := range map[string]bool{"original": true, "changed": false} {
		fake, header := createHostTree(t)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		result := make(chan error)
		go func() {
			_, err := compileTargets(ctx, fake, []string{"//:target"}, actionSummary{})
			result <- err
		}()
		for !fileExists(fake.workspace.diskCachePath(), "entry") && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if !fileExists(fake.workspace.markerPath()) {
			t.Error("a running compile has no marker")
		}
		writeFile(t, header, content)
		cancel()
		err := <-result
		if kept := fileExists(fake.workspace.diskCachePath(), "entry"); kept != expectKept || strings.Contains(fmt.Sprint(err), "discarded") == expectKept {
			t.Errorf("%s header: entry kept %t, error %v", content, kept, err)
		}
		if fileExists(fake.workspace.markerPath()) {
			t.Errorf("%s header: the marker remains", content)
		}
	}
}

func TestKilledCompileIsVerifiedByTheNextRun(t *testing.T) {
	for _, modified := range []bool{false, true} {
		fake, header := createHostTree(t)
		requireNoError(t, markUnverified(fake))
		for _, path := range []string{fake.workspace.diskCachePath() + "/earlier", fake.workspace.diskCachePath() + "/entry", fake.workspace.outputBase() + "/object"} {
			writeFile(t, path, "")
		}
		requireNoError(t, os.Chtimes(fake.workspace.diskCachePath()+"/earlier", time.Time{}, fake.env.started.Add(-time.Hour)))
		if modified {
			writeFile(t, header, "changed")
			writeFile(t, header, "original")
		}
		killed := fake.workspace
		_, err := lockWorkspace(t.Context(), fake.env, CacheKeys{Workspace: "OTHER", Actions: killed.keys.Actions}, fake.tools.compiler)
		requireNoError(t, err)
		fake.env.cleanups.Run()
		if fileExists(fake.workspace.diskCachePath(), "entry") == modified || fileExists(killed.outputBase(), "object") == modified {
			t.Errorf("modified %t: the killed run's results were not handled accordingly", modified)
		}
		if !fileExists(fake.workspace.diskCachePath(), "earlier") || fileExists(killed.markerPath()) {
			t.Errorf("modified %t: an earlier entry is gone, or the marker remains", modified)
		}
	}
}

func TestInputPathsAreHashedWithinTheirScope(t *testing.T) {
	dir := t.TempDir()
	hash := func(path string, scope spec.PathScope) string {
		digest, err := hashInputPaths("toolchain", []spec.InputPath{{Path: path, Scope: scope}})
		requireNoError(t, err)
		return digest
	}
	for i, c := range []struct {
		path, edited string
		scope        spec.PathScope
		changes      bool
	}{
		{"site.o", "site.o", spec.ScopeTree, true}, // created
		{"site.o", "site.o", spec.ScopeFile, true},
		{".", "site.o", spec.ScopeChildren, true},
		{".", "sub/a.h", spec.ScopeTree, true},
		{".", "sub/a.h", spec.ScopeChildren, false},
		{".", "site.o", spec.ScopeFile, false},
	} {
		before := hash(filepath.Join(dir, c.path), c.scope)
		writeFile(t, filepath.Join(dir, c.edited), fmt.Sprint(i))
		if changed := hash(filepath.Join(dir, c.path), c.scope) != before; changed != c.changes {
			t.Errorf("%+v: changed %t", c, changed)
		}
	}
	if digest, _ := hashInputPaths("toolchain", nil); digest != "toolchain" {
		t.Error("a build without input paths has a new hash")
	}
	requireNoError(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	if _, err := hashInputPaths("", []spec.InputPath{{Path: dir + "/pipe", Scope: spec.ScopeTree}}); !strings.Contains(fmt.Sprint(err), "/pipe, which cannot be hashed") {
		t.Errorf("error for a FIFO: %v", err)
	}
}

func TestLibrariesOfLinkOptionsAreHashed(t *testing.T) {
	fake, _ := createHostTree(t)
	directory := t.TempDir()
	t.Setenv("LIBRARY_PATH", directory)
	for flag, isHashed := range map[string]bool{"--linkopt=-lsite": true, "--host_linkopt=-Wl,-l:libsite.a": true, "--linkopt=-lother": false} {
		build, hashes := spec.Build{Recipe: spec.Recipe{Flags: []string{flag}}}, map[string]bool{}
		for _, content := range []string{"original", "changed"} {
			writeFile(t, filepath.Join(directory, "libsite.a"), content)
			hash, err := hashToolchain(t.Context(), build, fake.tools.compiler, toolchain.Hash)
			requireNoError(t, err)
			hashes[hash] = true
		}
		if (len(hashes) == 2) != isHashed {
			t.Errorf("%s: %d distinct hashes", flag, len(hashes))
		}
	}
}
