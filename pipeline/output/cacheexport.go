package output

import (
	"context"
	"os"
	"path/filepath"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/tasks"
)

// WriteCacheExport writes the archive that export returns to path atomically. It replaces only an earlier export or an empty file.
func WriteCacheExport(ctx context.Context, path string, export func() (runner.Directory, error)) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || !isCacheExport(path)) {
		return errcode.Invalidf("%s exists and is not a cache export; delete it, or give another file name", path)
	}
	files, err := export()
	if err != nil {
		return err
	}
	return withStagingDirectory(filepath.Dir(path), func(staged string) error {
		if err := files.Export(ctx, staged); err != nil {
			return err
		}
		return os.Rename(filepath.Join(staged, tasks.CacheArchive), path)
	})
}

func isCacheExport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return cache.IsExport(file)
}
