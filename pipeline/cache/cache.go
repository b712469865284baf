// Package cache manages the directory, or Dagger volume, that persists between runs. Any part of it may be
// deleted between runs, and any number of concurrent runs may share it.
package cache

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tfwheel/pipeline/fsutil"
)

// Cache is the path of the cache directory.
type Cache string

// Kind is the name of a subdirectory of a Cache.
type Kind string

// The kinds of entries.
const (
	Downloads  Kind = "downloads"  // Bazel itself, its repository cache and pip's, by content
	Sources    Kind = "sources"    // git trees, by commit
	Pythons    Kind = "pythons"    // build environments, by content
	Actions    Kind = "actions"    // Bazel's disk cache, one for each toolchain
	Workspaces Kind = "workspaces" // a source tree and its output base
	Wheels     Kind = "wheels"     // compiled, not yet checked
	Artifacts  Kind = "artifacts"  // checked
	Failures   Kind = "failures"   // the last failure of each build, for its log
	Tools      Kind = "tools"      // Bazel's extracted installation, symlinks on its PATH, and pip

	locks   Kind = "locks"
	scratch Kind = "scratch"
)

// Kinds lists the kinds that FormatUsage reports and Clear removes.
var Kinds = []Kind{Downloads, Sources, Pythons, Actions, Workspaces, Wheels, Artifacts, Failures, Tools}

// Path joins names below the directory of kind.
func (c Cache) Path(kind Kind, names ...string) string {
	return filepath.Join(append([]string{string(c), string(kind)}, names...)...)
}

// Get looks up an entry, and updates its last-use time.
func (c Cache) Get(kind Kind, key string) (dir string, found bool) {
	dir = c.Path(kind, key)
	return dir, os.Chtimes(dir, time.Now(), time.Now()) == nil
}

// Put atomically renames completedDir, which must be below a directory from CreateScratch, to the entry for key.
// If that entry exists, it is kept.
func (c Cache) Put(kind Kind, key, completedDir string) (dir string, err error) {
	dir = c.Path(kind, key)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	if err := os.Rename(completedDir, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return dir, nil
}

// Remove deletes an entry atomically, so that no run reads a partial one.
func (c Cache) Remove(path string) {
	if _, err := os.Lstat(path); err != nil {
		return
	}
	if trashDir, remove, err := c.CreateScratch(); err == nil {
		_ = os.Rename(path, filepath.Join(trashDir, "removed"))
		remove()
	}
}

// CreateScratch creates a temporary directory on the cache's file system. Clear fails while one exists.
func (c Cache) CreateScratch() (dir string, remove func(), err error) {
	if err := c.Claim(); err != nil {
		return "", nil, err
	}
	usageLock := c.newLock("cache")
	if isExclusive, _ := usageLock.TryLock(); isExclusive {
		for _, staleDir := range c.listEntries(scratch) { // left by killed runs
			fsutil.RemoveAll(staleDir)
		}
		_ = usageLock.Unlock()
	}
	if err := errors.Join(usageLock.RLock(), os.MkdirAll(c.Path(scratch), 0o755)); err != nil {
		return "", nil, err
	}
	dir, err = os.MkdirTemp(c.Path(scratch), "")
	return dir, func() { fsutil.RemoveAll(dir); _ = usageLock.Unlock() }, err
}

// Lock acquires the exclusive lock of an entry. If another run has it, Lock calls onWait and then blocks.
func (c Cache) Lock(ctx context.Context, kind Kind, key string, onWait func()) (unlock func(), err error) {
	if unlock, acquired := c.TryLock(kind, key); acquired {
		return unlock, nil
	}
	onWait()
	lock := c.newLock(string(kind) + "-" + key)
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, errors.Join(context.Cause(ctx), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// TryLock is the non-blocking form of Lock.
func (c Cache) TryLock(kind Kind, key string) (unlock func(), acquired bool) {
	lock := c.newLock(string(kind) + "-" + key)
	acquired, _ = lock.TryLock()
	return func() { _ = lock.Unlock() }, acquired
}

func (c Cache) newLock(name string) *flock.Flock {
	if c.Claim() == nil {
		_ = os.MkdirAll(c.Path(locks), 0o755) // acquiring the lock reports a failure
	}
	return flock.New(c.Path(locks, name))
}
