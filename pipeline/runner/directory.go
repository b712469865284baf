package runner

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tfwheel/pipeline/fsutil"
)

// Directory is a set of files that a Runner stores.
type Directory interface {
	ReadFile(ctx context.Context, name string) ([]byte, error)
	// Export copies the files into path on this machine.
	Export(ctx context.Context, path string) error
}

// LocalDirectory is the absolute path of a Directory on this machine.
type LocalDirectory string

// OpenLocalDirectory verifies that path is a directory.
func OpenLocalDirectory(path string) (LocalDirectory, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", path)
	}
	return LocalDirectory(path), nil
}

// ReadFile implements Directory.
func (d LocalDirectory) ReadFile(_ context.Context, name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(d), name))
}

// Export implements Directory.
func (d LocalDirectory) Export(_ context.Context, path string) error {
	return fs.WalkDir(os.DirFS(string(d)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(path, name), 0o755)
		}
		return fsutil.CopyFile(filepath.Join(string(d), name), filepath.Join(path, name), 0o644)
	})
}
