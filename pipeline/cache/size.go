package cache

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"tfwheel/pipeline/fsutil"
)

// FormatUsage tabulates the size of each kind.
func (c Cache) FormatUsage() string {
	var table strings.Builder
	var total int64
	for _, kind := range Kinds {
		var size int64
		for _, path := range c.listEntries(kind) {
			size += fsutil.MeasureSize(path)
		}
		total += size
		fmt.Fprintf(&table, "%-11s %8s\n", kind, humanize.IBytes(uint64(size)))
	}
	return fmt.Sprintf("%s%-11s %8s in %s", table.String(), "total", humanize.IBytes(uint64(total)), c)
}

// Clear deletes all entries, unless a build is using the cache. A scratch directory that contains callerDir
// does not count as a build's.
func (c Cache) Clear(callerDir string) error {
	ownScratchDir, removeScratch, err := c.CreateScratch()
	if err != nil {
		return err
	}
	defer removeScratch()
	for _, dir := range c.listEntries(scratch) {
		if dir != ownScratchDir && !strings.HasPrefix(callerDir, dir+"/") {
			return fmt.Errorf("a build is using the cache %s; clear it after that build has finished", c)
		}
	}
	for _, kind := range Kinds {
		for _, path := range c.listEntries(kind) {
			c.Remove(path)
		}
	}
	return nil
}

// evictionCandidate is the unit that Trim removes.
type evictionCandidate struct {
	kind     Kind
	path     string
	size     int64
	lastUsed time.Time
}

// evictionGracePeriod is how long after its last use an entry that has no lock may still be read by a build.
const evictionGracePeriod = 24 * time.Hour

// Trim removes the least recently used entries until the cache has at most maxBytes, and returns the bytes freed.
func (c Cache) Trim(maxBytes int64) (freedBytes int64) {
	var candidates []evictionCandidate
	var total int64
	for _, kind := range Kinds {
		candidates = append(candidates, c.listEvictionCandidates(kind)...)
	}
	for _, candidate := range candidates {
		total += candidate.size
	}
	slices.SortFunc(candidates, func(a, b evictionCandidate) int {
		return cmp.Or(a.lastUsed.Compare(b.lastUsed), cmp.Compare(a.path, b.path))
	})
	for _, candidate := range candidates {
		if total-freedBytes <= maxBytes {
			break
		}
		if c.evictEntry(candidate) {
			freedBytes += candidate.size
		}
	}
	return freedBytes
}

func (c Cache) evictEntry(candidate evictionCandidate) bool {
	switch candidate.kind {
	case Actions:
		return os.Remove(candidate.path) == nil
	case Workspaces:
		unlock, acquired := c.TryLock(candidate.kind, filepath.Base(candidate.path))
		defer unlock()
		if !acquired {
			return false
		}
	case Tools:
		return false
	case Downloads, Sources, Pythons:
		if time.Since(candidate.lastUsed) < evictionGracePeriod {
			return false
		}
	}
	c.Remove(candidate.path)
	return true
}

// listEvictionCandidates returns the entries of kind. For Actions, which Bazel looks up individually, it returns their files.
func (c Cache) listEvictionCandidates(kind Kind) (candidates []evictionCandidate) {
	for _, root := range c.listEntries(kind) {
		_ = filepath.WalkDir(root, func(path string, dirEntry fs.DirEntry, err error) error {
			if err != nil || kind == Actions && dirEntry.IsDir() {
				return nil //nolint:nilerr // another run may be removing entries concurrently
			}
			if info, err := dirEntry.Info(); err == nil {
				candidates = append(candidates, evictionCandidate{kind, path, fsutil.MeasureSize(path), info.ModTime()})
			}
			if dirEntry.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
	}
	return candidates
}
