package output

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	stagingPrefix = ".incoming-"
	// stagingMarker is the file that identifies a staging directory as tfwheel's.
	stagingMarker = ".tfwheel-staging"
)

// withStagingDirectory calls write with an empty directory on the file system of parent, from which
// write renames its results to their paths. Concurrent runs are serialized by a lock on parent.
func withStagingDirectory(parent string, write func(staged string) error) error {
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	// The directory itself is the lock, so no lock file is left behind.
	lock := flock.New(parent, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err == nil {
		defer lock.Close()
		removeAbandonedStaging(parent)
	}
	root, err := os.MkdirTemp(parent, stagingPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	staged := filepath.Join(root, "content")
	if err := errors.Join(os.WriteFile(filepath.Join(root, stagingMarker), nil, 0o644), os.Mkdir(staged, 0o755), os.Chmod(staged, 0o755)); err != nil {
		return err
	}
	return write(staged)
}

// removeAbandonedStaging deletes the staging directories of killed runs. The caller has locked parent.
func removeAbandonedStaging(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), stagingPrefix) {
			continue
		}
		directory := filepath.Join(parent, entry.Name())
		if _, err := os.Lstat(filepath.Join(directory, stagingMarker)); err == nil {
			_ = os.RemoveAll(directory)
		}
	}
}
