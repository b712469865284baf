package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A path belongs to tfwheel if the cache directory has our tag and the path is at or below an entry
// whose name tfwheel generates. Nothing else is counted, exported or deleted.

// TagFile marks the directory as a cache, for backup tools and for tfwheel: see https://bford.info/cachedir/.
const TagFile = "CACHEDIR.TAG"

const tagText = "Signature: 8a477f597d28d172789f06886806bc55\n# This is tfwheel's cache.\n"

var (
	// hashedName matches an entry of any kind that ends in a hash: "HASH", "HASH.txt", "cuda-HASH".
	hashedName = regexp.MustCompile(`^([\w.-]+-)?[0-9a-f]{16,}(\.txt)?$`)
	// otherNames matches the entries without such a hash. A new one must be added here.
	otherNames = map[Kind]*regexp.Regexp{
		Downloads: regexp.MustCompile(`^(repository|pip|bazel-\d[\w.-]*-[0-9a-f]{8})$`),
		Tools:     regexp.MustCompile(`^(home|bin|unfinished\d+)$`),
		Failures:  regexp.MustCompile(`^tf\d.*-py\d+\.\d+-.`),
		scratch:   regexp.MustCompile(`^\d+$`),
	}
)

func isEntryName(kind Kind, name string) bool {
	return hashedName.MatchString(name) || otherNames[kind] != nil && otherNames[kind].MatchString(name)
}

// splitPath returns the kind and the entry name of a path relative to the cache directory.
func splitPath(relative string) (kind Kind, entryName string) {
	first, rest, _ := strings.Cut(relative, "/")
	entryName, _, _ = strings.Cut(rest, "/")
	return Kind(first), entryName
}

// listEntries returns the paths of tfwheel's entries of one kind.
func (c Cache) listEntries(kind Kind) (paths []string) {
	children, _ := os.ReadDir(c.Path(kind)) // a missing directory has no entries
	for _, child := range children {
		if isEntryName(kind, child.Name()) {
			paths = append(paths, c.Path(kind, child.Name()))
		}
	}
	return paths
}

// IsClaimed reports whether the directory has tfwheel's tag, and writes nothing. It returns an error
// for a directory that has no such tag and contains other files.
func (c Cache) IsClaimed() (bool, error) {
	// A concurrent Claim completes the tag before it creates anything else, so the directory is listed first.
	children, _ := os.ReadDir(string(c))
	text, _ := os.ReadFile(filepath.Join(string(c), TagFile))
	if string(text) == tagText {
		return true, nil
	}
	isForeign := func(child fs.DirEntry) bool {
		return child.Name() != "lost+found" && (child.Name() != TagFile || len(text) > 0)
	}
	if slices.ContainsFunc(children, isForeign) {
		return false, fmt.Errorf("%s contains other files and no %s written by tfwheel, so it cannot be tfwheel's cache", c, TagFile)
	}
	return false, nil
}

// Claim tags a missing or empty directory as tfwheel's cache.
func (c Cache) Claim() error {
	if claimed, err := c.IsClaimed(); claimed || err != nil {
		return err
	}
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	// Without O_TRUNC, a concurrent Claim never empties a complete tag.
	file, err := os.OpenFile(filepath.Join(string(c), TagFile), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(tagText)
	return errors.Join(err, file.Close())
}

// Manages reports whether files written into dir could be deleted as part of a cache entry.
func (c Cache) Manages(dir string) bool {
	relative, err := filepath.Rel(resolvePath(string(c)), resolvePath(dir))
	if err != nil {
		return false
	}
	kind, entryName := splitPath(relative)
	if kind == Failures && entryName == "" { // its entries are named like the artifacts in an output directory
		return true
	}
	return (kind == scratch || slices.Contains(Kinds, kind)) && isEntryName(kind, entryName)
}

// resolvePath makes path absolute, and resolves the symlinks in the part of it that exists.
func resolvePath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolvePath(parent), filepath.Base(path))
	}
	return path
}
