package cache

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tfwheel/pipeline/fsutil"
)

func createCache(t *testing.T) Cache {
	t.Helper()
	store := Cache(t.TempDir())
	requireNoError(t, store.Claim())
	return store
}

func createScratch(t *testing.T, store Cache) (dir string, remove func()) {
	t.Helper()
	dir, remove, err := store.CreateScratch()
	requireNoError(t, err)
	t.Cleanup(remove)
	return dir, remove
}

// createEntry writes an entry of 10 bytes whose last use was age ago, and returns its relative path.
func createEntry(t *testing.T, store Cache, kind Kind, key string, age time.Duration) string {
	t.Helper()
	writeFiles(t, store.Path(kind, key), "0123456789", "file")
	lastUsed := time.Now().Add(-age)
	requireNoError(t, errors.Join(os.Chtimes(store.Path(kind, key, "file"), lastUsed, lastUsed), os.Chtimes(store.Path(kind, key), lastUsed, lastUsed)))
	return filepath.Join(string(kind), key, "file")
}

func TestPutKeepsAnExistingEntry(t *testing.T) {
	store := createCache(t)
	if _, found := store.Get(Wheels, hash64); found {
		t.Error("Get found an entry in an empty cache")
	}
	scratchDir, _ := createScratch(t, store)
	for _, content := range []string{"first", "second"} {
		writeFiles(t, scratchDir, content, content+"/file")
		_, err := store.Put(Wheels, hash64, filepath.Join(scratchDir, content))
		requireNoError(t, err)
	}
	dir, found := store.Get(Wheels, hash64)
	if data, _ := os.ReadFile(filepath.Join(dir, "file")); !found || string(data) != "first" {
		t.Errorf("found is %t, and the entry contains %q", found, data)
	}
}

func TestLockIsExclusivePerEntry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := createCache(t)
		lockWithoutWaiting := func(kind Kind, key string) func() {
			unlock, err := store.Lock(t.Context(), kind, key, func() { t.Errorf("Lock waited for %s/%s", kind, key) })
			requireNoError(t, err)
			return unlock
		}
		unlockFirst := lockWithoutWaiting(Workspaces, "a")
		lockWithoutWaiting(Workspaces, "b")()
		lockWithoutWaiting(Pythons, "a")()

		cause := errors.New("time limit")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, cause)
		defer cancel()
		if _, err := store.Lock(ctx, Workspaces, "a", func() {}); !errors.Is(err, cause) {
			t.Errorf("Lock of a locked entry returned %v", err)
		}

		start := time.Now()
		unlock, err := store.Lock(t.Context(), Workspaces, "a", func() { time.AfterFunc(time.Second, unlockFirst) })
		requireNoError(t, err)
		defer unlock()
		if _, acquired := store.TryLock(Workspaces, "a"); acquired || time.Since(start) < time.Second {
			t.Errorf("Lock returned after %v, and TryLock then returned %t", time.Since(start), acquired)
		}
	})
}

func TestCreateScratchRemovesOnlyStaleDirectories(t *testing.T) {
	store := createCache(t)
	writeFiles(t, string(store), "", "scratch/1/file")
	firstDir, removeFirst := createScratch(t, store)
	secondDir, _ := createScratch(t, store)
	assertExistence(t, string(store), false, "scratch/1")
	assertExistence(t, "", true, firstDir, secondDir)
	removeFirst()
	assertExistence(t, "", false, firstDir)
}

func TestClearFailsWhileABuildUsesTheCache(t *testing.T) {
	store := createCache(t)
	entry := createEntry(t, store, Wheels, hash64, 0)
	scratchDir, _ := createScratch(t, store)
	if err := store.Clear(""); err == nil {
		t.Error("Clear ignored another run's scratch directory")
	}
	assertExistence(t, string(store), true, entry)
	requireNoError(t, store.Clear(filepath.Join(scratchDir, "task")))
	assertExistence(t, string(store), false, entry)
}

func TestTrimEvictsTheLeastRecentlyUsed(t *testing.T) {
	store := createCache(t)
	reused := createEntry(t, store, Wheels, hash64, 4*time.Hour)
	oldest := createEntry(t, store, Artifacts, hash64, 3*time.Hour)
	older := createEntry(t, store, Actions, hash64, 2*time.Hour)
	newer := createEntry(t, store, Workspaces, hash64, time.Hour)
	store.Get(Wheels, hash64)
	if freedBytes := store.Trim(20); freedBytes != 20 {
		t.Errorf("Trim freed %d bytes, expected 20", freedBytes)
	}
	assertExistence(t, string(store), false, oldest, older)
	assertExistence(t, string(store), true, reused, newer)
}

func TestTrimKeepsEntriesThatMayBeInUse(t *testing.T) {
	store := createCache(t)
	const expired = 2 * evictionGracePeriod
	retained := []string{
		createEntry(t, store, Workspaces, hash64, expired), createEntry(t, store, Tools, hash64, expired), createEntry(t, store, Pythons, hash64, time.Hour),
	}
	evicted := createEntry(t, store, Sources, hash64, expired)
	unlock, _ := store.TryLock(Workspaces, hash64)
	defer unlock()
	store.Trim(0)
	assertExistence(t, string(store), true, retained...)
	assertExistence(t, string(store), false, evicted)
}

func TestImportRestoresOnlyPortableKinds(t *testing.T) {
	source, target := createCache(t), createCache(t)
	portable, local := createEntry(t, source, Actions, hash64, 0), createEntry(t, source, Workspaces, hash64, 0)
	existing := createEntry(t, target, Wheels, hash64, 0)
	var archive bytes.Buffer
	requireNoError(t, source.Export(&archive))
	fileCount, err := target.Import(&archive)
	if data, _ := os.ReadFile(filepath.Join(string(target), portable)); fileCount != 1 || string(data) != "0123456789" {
		t.Errorf("imported %d files with the content %q, error %v", fileCount, data, err)
	}
	assertExistence(t, string(target), true, existing)
	assertExistence(t, string(target), false, local)
}

func TestImportOfAnInvalidArchiveAddsNothing(t *testing.T) {
	source := createCache(t)
	entry, symlink := createEntry(t, source, Wheels, hash64, 0), "wheels/"+hash64+"/link"
	requireNoError(t, os.Symlink("file", filepath.Join(string(source), symlink)))
	packFiles := func(names ...string) []byte {
		var archive bytes.Buffer
		requireNoError(t, fsutil.WriteArchive(&archive, string(source), names))
		return archive.Bytes()
	}
	complete := packFiles(entry)
	for name, archive := range map[string][]byte{
		"truncated": complete[:len(complete)-1], "symlink": packFiles(entry, symlink),
		"other kind": packFiles(entry, createEntry(t, source, Tools, hash64, 0)), "text": []byte("not an archive"),
	} {
		target := createCache(t)
		if _, err := target.Import(bytes.NewReader(archive)); err == nil || !strings.Contains(err.Error(), "nothing was imported") {
			t.Errorf("%s: got %v", name, err)
		}
		assertExistence(t, string(target), false, entry)
	}
}

func TestClaimAcceptsOnlyAnEmptyDirectory(t *testing.T) {
	for name, expected := range map[string]bool{"lost+found/file": true, TagFile: true, "notes.txt": false} {
		store := Cache(t.TempDir())
		writeFiles(t, string(store), "", name)
		if claimed, _ := store.IsClaimed(); claimed {
			t.Errorf("%s: IsClaimed is true before Claim", name)
		}
		err := store.Claim()
		if claimed, _ := store.IsClaimed(); claimed != expected || (err == nil) != expected {
			t.Errorf("%s: IsClaimed is %t after Claim returned %v", name, claimed, err)
		}
	}
}
