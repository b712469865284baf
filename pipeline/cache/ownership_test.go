package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func writeFiles(t *testing.T, root, content string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(root, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		requireNoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertExistence(t *testing.T, root string, expected bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(root, name)); (err == nil) != expected {
			t.Errorf("%s: exists is %t, expected %t", name, err == nil, expected)
		}
	}
}

var (
	hash64 = strings.Repeat("0123abcd", 8)
	// evictableFiles, and the tools below, have every form of name that release 0.1.0 writes.
	evictableFiles = []string{
		"actions/" + hash64[:16] + "/cas/01/x", "artifacts/" + hash64 + "/a.whl", "wheels/" + hash64 + "/a.whl",
		"workspaces/" + hash64[:16] + "/output/x", "failures/tf1.9.0-py3.6-fedora28.v3/build.log",
	}
	otherCacheFiles = []string{
		"downloads/bazel-0.17.2-0123abcd/bazel", "downloads/cuda-" + hash64[:16] + "/x", "downloads/pip/x", "downloads/repository/x",
		"sources/" + hash64[:40] + "/x", "pythons/" + hash64[:24] + "/x", "pythons/" + hash64[:24] + ".txt", "scratch/1234/x",
		"tools/home/x", "tools/bin/python", "tools/gcc-" + hash64[:16] + "/x", "tools/pip-" + hash64[:16] + "/x", "tools/unfinished42/x",
	}
	userFiles = []string{
		"notes.txt", "wheels/tf1.9.0-py3.6-fedora28.v3/a.whl", "actions/mine/x", "artifacts/backup-20240101/x",
		"scratch/draft.txt", "sources/project/main.c", "downloads/paper.pdf",
	}
)

func createPopulatedCache(t *testing.T) Cache {
	t.Helper()
	root := t.TempDir()
	writeFiles(t, root, "Signature: 8a477f597d28d172789f06886806bc55\n# This is tfwheel's cache.\n", TagFile)
	for _, names := range [][]string{evictableFiles, otherCacheFiles, userFiles} {
		writeFiles(t, root, "content", names...)
	}
	return Cache(root)
}

func TestClearDeletesOnlyCacheEntries(t *testing.T) {
	store := createPopulatedCache(t)
	requireNoError(t, store.Clear(""))
	assertExistence(t, string(store), false, evictableFiles...)
	assertExistence(t, string(store), false, otherCacheFiles...)
	assertExistence(t, string(store), true, userFiles...)
}

func TestTrimDeletesOnlyCacheEntries(t *testing.T) {
	store := createPopulatedCache(t)
	expired := time.Now().Add(-2 * evictionGracePeriod)
	requireNoError(t, os.Chtimes(store.Path(Sources, "project"), expired, expired))
	store.Trim(0)
	assertExistence(t, string(store), false, evictableFiles...)
	assertExistence(t, string(store), true, userFiles...)
}

func TestExportContainsOnlyCacheEntries(t *testing.T) {
	var archive bytes.Buffer
	requireNoError(t, createPopulatedCache(t).Export(&archive))
	if !IsExport(bytes.NewReader(archive.Bytes())) {
		t.Error("IsExport rejects the output of Export")
	}
	target := Cache(t.TempDir())
	_, err := target.Import(&archive)
	requireNoError(t, err)
	assertExistence(t, string(target), true, evictableFiles[:3]...)
	assertExistence(t, string(target), false, userFiles...)
}

func TestClearRejectsADirectoryWithAForeignTag(t *testing.T) {
	for _, tag := range []string{"", "Signature: 8a477f597d28d172789f06886806bc55\n"} {
		root := t.TempDir()
		writeFiles(t, root, tag, TagFile)
		writeFiles(t, root, "content", "scratch/1", "sources/"+hash64)
		if err := Cache(root).Clear(""); err == nil {
			t.Errorf("Clear accepted a directory with the tag %q", tag)
		}
		assertExistence(t, root, true, "scratch/1", "sources/"+hash64)
	}
}

func TestConcurrentClaimsSucceed(t *testing.T) {
	store := Cache(filepath.Join(t.TempDir(), "new"))
	var runs sync.WaitGroup
	for range 16 {
		runs.Go(func() {
			if _, remove, err := store.CreateScratch(); err != nil {
				t.Error(err)
			} else {
				remove()
			}
		})
	}
	runs.Wait()
}

func TestManages(t *testing.T) {
	root := t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	requireNoError(t, os.Symlink(root, link))
	for dir, expected := range map[string]bool{
		".": false, "dist": false, "wheels": false, "../failures": false,
		"failures": true, "downloads/pip/out": true, "wheels/" + hash64: true, "scratch/1": true,
	} {
		if actual := Cache(root).Manages(filepath.Join(link, dir)); actual != expected {
			t.Errorf("Manages(%q) = %t", dir, actual)
		}
	}
}
