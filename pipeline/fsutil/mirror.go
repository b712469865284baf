package fsutil

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// MirrorTree makes dst contain exactly the files that scan lists in src, and returns the listing of dst.
// It does not rewrite unchanged files, so Bazel does not read them again.
func MirrorTree(src, dst string, scan Scanner) (Listing, error) {
	expected, err := scan.ListFiles(src)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dst, 0o755); err != nil {
		return nil, err
	}
	existing, err := Scanner{}.ListFiles(dst)
	if err != nil {
		return nil, err
	}
	for name, file := range existing {
		if expected[name] != file {
			if err := removeWithEmptyParents(dst, name); err != nil {
				return nil, err
			}
		}
	}
	for name, file := range expected {
		if existing[name] == file {
			continue
		}
		if expected[name], err = copyEntry(filepath.Join(src, name), filepath.Join(dst, name), file); err != nil {
			return nil, err
		}
	}
	return expected, nil
}

func removeWithEmptyParents(root, name string) error {
	if err := os.Remove(filepath.Join(root, name)); err != nil {
		return err
	}
	for dir := filepath.Dir(name); dir != "." && os.Remove(filepath.Join(root, dir)) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// copyEntry copies one file or symlink. It hashes the copy, since src may be modified concurrently.
func copyEntry(src, dst string, file File) (File, error) {
	if err := errors.Join(os.RemoveAll(dst), os.MkdirAll(filepath.Dir(dst), 0o755)); err != nil {
		return file, err
	}
	if file.Link != "" {
		return file, os.Symlink(file.Link, dst)
	}
	mode := fs.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	if err := CopyFile(src, dst, mode); err != nil {
		return file, err
	}
	return HashFile(dst)
}

// CopyDereferenced copies the files of src into dst, replacing each symlink with its target.
func CopyDereferenced(src, dst string) error {
	listing, err := Scanner{FollowLinks: true}.ListFiles(src)
	if err != nil {
		return err
	}
	for name, file := range listing {
		if file.SHA256 == "" {
			continue
		}
		if _, err := copyEntry(filepath.Join(src, name), filepath.Join(dst, name), file); err != nil {
			return err
		}
	}
	return nil
}

// CopyFile copies src to dst.
func CopyFile(src, dst string, mode fs.FileMode) error {
	input, err := os.Open(src)
	if err != nil {
		return err
	}
	defer input.Close()
	return WriteFile(dst, input, mode)
}

// WriteFile streams content into a file.
func WriteFile(path string, content io.Reader, mode fs.FileMode) error {
	output, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(output, content)
	return errors.Join(err, output.Close())
}

// WriteAtomically creates or replaces path with the output of writeContent. After an error, path is unchanged.
func WriteAtomically(path string, writeContent func(io.Writer) error, options ...renameio.Option) error {
	file, err := renameio.NewPendingFile(path, options...)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes the temporary file of a failed write
	if err := writeContent(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Exists reports whether os.Stat succeeds for the joined path elements.
func Exists(elements ...string) bool {
	_, err := os.Stat(filepath.Join(elements...))
	return err == nil
}

// RemoveAll deletes a tree on a best-effort basis, including the read-only directories that Bazel creates.
func RemoveAll(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(root)
}
