package cache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfwheel/pipeline/fsutil"
)

// portableKinds are the kinds that are valid on another machine.
var portableKinds = []Kind{Downloads, Actions, Wheels, Artifacts}

// isPortable reports whether a path relative to the cache directory belongs in an export.
func isPortable(name string) bool {
	kind, entryName := splitPath(name)
	return slices.Contains(portableKinds, kind) && isEntryName(kind, entryName)
}

// IsExport reports whether reader starts like the output of Export. An empty stream counts as one.
func IsExport(reader io.Reader) bool {
	name, err := fsutil.ReadFirstName(reader)
	return errors.Is(err, io.EOF) || err == nil && isPortable(name)
}

// Export writes the portable part of the cache as a .tar.zst.
func (c Cache) Export(writer io.Writer) error {
	var names []string
	for _, kind := range portableKinds {
		err := fs.WalkDir(os.DirFS(string(c)), string(kind), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && isPortable(name) {
				names = append(names, name)
			}
			if errors.Is(err, fs.ErrNotExist) { // never created, or trimmed concurrently
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return fsutil.WriteArchive(writer, string(c), names)
}

// Import adds an exported cache to this one, and returns the number of files. Nothing is added unless
// the entire archive is valid.
func (c Cache) Import(reader io.Reader) (fileCount int, err error) {
	stagingDir, removeScratch, err := c.CreateScratch()
	if err != nil {
		return 0, err
	}
	defer removeScratch()
	names, err := fsutil.ExtractArchive(reader, stagingDir, func(name string, isLink bool) bool {
		kind, rest, _ := strings.Cut(name, "/")
		return !isLink && rest != "" && slices.Contains(portableKinds, Kind(kind))
	})
	if err != nil {
		return 0, fmt.Errorf("the cache archive is truncated or invalid, so nothing was imported: %w", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !isPortable(name) })
	for _, name := range names {
		path := filepath.Join(string(c), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Rename(filepath.Join(stagingDir, name), path)); err != nil {
			return 0, err
		}
	}
	return len(names), nil
}
