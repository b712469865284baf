package launcher

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	lockSuffix      = ".lock"
	temporaryInfix  = ".tmp"
	lockNamePrefix  = 3 // hex digits of an entry's name that select its lock, which bounds the number of lock files
	createFlags     = os.O_RDONLY | os.O_CREATE
	exclusiveNoWait = syscall.LOCK_EX | syscall.LOCK_NB
)

// cache is a directory of immutable files that concurrent processes share. A reader has a shared lock on
// its entry, which prevents eviction. A writer has the exclusive lock that getLockPath names.
type cache struct {
	directory string
	maxBytes  int64
}

func (c cache) getLockPath(name string) string {
	return filepath.Join(c.directory, name[:min(len(name), lockNamePrefix)]+lockSuffix)
}

// open returns the entry name, locked against eviction. If it is missing, one process calls create
// with a path in a temporary directory, and the others wait.
func (c cache) open(name string, create func(path string) error) (*os.File, error) {
	path := filepath.Join(c.directory, name)
	if entry, err := openForReading(path); err == nil {
		return entry, nil
	}
	if err := os.MkdirAll(c.directory, 0o755); err != nil {
		return nil, err
	}
	lock, err := openLocked(c.getLockPath(name), createFlags, syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if entry, err := openForReading(path); err == nil {
		return entry, nil
	}

	// The directory is unique because the compiler of a killed launcher may still write to an earlier one.
	directory, err := os.MkdirTemp(c.directory, name+temporaryInfix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(directory)
	temporaryPath := filepath.Join(directory, "output")
	if err := create(temporaryPath); err != nil {
		return nil, err
	}
	created, err := openLocked(temporaryPath, os.O_RDONLY, syscall.LOCK_SH)
	if err != nil {
		return nil, err
	}
	defer created.Close()
	if err := created.Sync(); err != nil {
		return nil, err
	}
	if err := os.Rename(temporaryPath, path); err != nil {
		return nil, err
	}
	c.removeAbandoned(name)
	c.evictEntries()
	return openForReading(path)
}

func openLocked(path string, flags, lockOperation int) (*os.File, error) {
	file, err := os.OpenFile(path, flags, 0o644)
	if err != nil {
		return nil, err
	}
	for {
		err = syscall.Flock(int(file.Fd()), lockOperation)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, errors.Join(&fs.PathError{Op: "flock", Path: path, Err: err}, file.Close())
		}
	}
}

func openForReading(path string) (*os.File, error) {
	entry, err := openLocked(path, os.O_RDONLY, syscall.LOCK_SH)
	if err != nil {
		return nil, err
	}
	// An eviction may have removed the file between open and flock.
	opened, _ := entry.Stat()
	if current, _ := os.Stat(path); !os.SameFile(opened, current) {
		return nil, errors.Join(fs.ErrNotExist, entry.Close())
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // for least-recently-used eviction
	return entry, nil
}

// removeAbandoned removes the temporary directories of killed writers. The caller has lockedName's lock.
func (c cache) removeAbandoned(lockedName string) {
	entries, _ := os.ReadDir(c.directory)
	for _, entry := range entries {
		if !strings.Contains(entry.Name(), temporaryInfix) {
			continue
		}
		path, lockPath := filepath.Join(c.directory, entry.Name()), c.getLockPath(entry.Name())
		if lockPath == c.getLockPath(lockedName) {
			_ = os.RemoveAll(path)
		} else if lock, err := openLocked(lockPath, createFlags, exclusiveNoWait); err == nil {
			_ = os.RemoveAll(path)
			_ = lock.Close()
		}
	}
}

// evictEntries removes the least recently used entries that are not in use, down to maxBytes.
func (c cache) evictEntries() {
	entries, _ := os.ReadDir(c.directory)
	var files []fs.FileInfo
	var totalBytes int64
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension != ".pch" && extension != ".index" {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files, totalBytes = append(files, info), totalBytes+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range files {
		if totalBytes <= c.maxBytes {
			return
		}
		path := filepath.Join(c.directory, info.Name())
		if file, err := openLocked(path, os.O_RDONLY, exclusiveNoWait); err == nil {
			if os.Remove(path) == nil {
				totalBytes -= info.Size()
			}
			_ = file.Close()
		}
	}
}
