// Package fsutil hashes, mirrors, archives and removes directory trees, and decodes text files.
package fsutil

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// File has the attributes of a file that affect a build, which exclude its timestamps and owner.
// Its field names are hashed, so renaming one invalidates every cache.
type File struct {
	SHA256     string `json:",omitempty"`
	Executable bool   `json:",omitempty"`
	Link       string `json:",omitempty"`
}

// Listing maps slash-separated relative paths to files.
type Listing map[string]File

// Digest returns a hash of the listing's names and contents.
func (l Listing) Digest() string { return HashValues(l) }

// HashValues returns the SHA-256 of the JSON encoding of parts, which includes struct field names.
func HashValues(parts ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(parts); err != nil {
		panic(err) // only a programming error passes a value that JSON cannot encode
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Scanner has the options for listing a tree.
type Scanner struct {
	// Skip reports whether to exclude a file, or a directory with its contents.
	Skip func(name string, entry fs.DirEntry) bool
	// FollowLinks lists the targets of symlinks, as a compiler resolves them, and ignores permission errors.
	FollowLinks bool
	// InlineExternalLinks lists the target of a symlink instead of the symlink, if the target is outside the root.
	InlineExternalLinks bool
}

// ListFiles hashes every file below root, on all cores.
func (s Scanner) ListFiles(root string) (Listing, error) {
	w := walker{Scanner: s, root: root, listing: Listing{}, visitedDirs: map[string]bool{}}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	err := w.walkDir(".")
	return w.listing, errors.Join(err, w.group.Wait())
}

type walker struct {
	Scanner
	root        string
	visitedDirs map[string]bool // symlinked directories, which may form a cycle
	group       errgroup.Group
	mutex       sync.Mutex
	listing     Listing
}

func (w *walker) walkDir(dir string) error {
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		return w.ignorePermissionError(err)
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if w.Skip != nil && w.Skip(name, entry) {
			continue
		}
		if err := w.visitEntry(name, entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visitEntry(name string, kind fs.FileMode) error {
	path := filepath.Join(w.root, name)
	switch {
	case kind.IsDir():
		return w.walkDir(name)
	case kind.IsRegular():
		w.group.Go(func() error {
			file, err := HashFile(path)
			w.addToListing(name, file)
			return w.ignorePermissionError(err)
		})
	case kind&fs.ModeSymlink != 0:
		if w.InlineExternalLinks {
			if targetType, inline := w.findInlinedType(name); inline {
				return w.visitEntry(name, targetType)
			}
		}
		target, err := os.Readlink(path)
		w.addToListing(name, File{Link: target})
		if err != nil || !w.FollowLinks {
			return err
		}
		return w.followLink(name, path)
	}
	return nil
}

func (w *walker) followLink(name, path string) error {
	resolved, _ := filepath.EvalSymlinks(path)
	info, _ := os.Stat(resolved)
	if info == nil || w.visitedDirs[resolved] {
		return nil
	}
	w.visitedDirs[resolved] = info.IsDir()
	return w.visitEntry(name, info.Mode().Type())
}

func (w *walker) addToListing(name string, file File) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.listing[name] = file
}

func (w *walker) ignorePermissionError(err error) error {
	if w.FollowLinks && errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

var bufferPool = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// HashFile hashes one file, following symlinks.
func HashFile(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return File{}, err
	}
	buffer := bufferPool.Get().(*[128 << 10]byte)
	defer bufferPool.Put(buffer)
	hash := sha256.New()
	// Hiding WriteTo keeps io from allocating a buffer for each of thousands of headers.
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer[:]); err != nil {
		return File{}, err
	}
	return File{SHA256: hex.EncodeToString(hash.Sum(nil)), Executable: info.Mode()&0o100 != 0}, nil
}
