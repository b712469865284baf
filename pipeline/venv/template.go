package venv

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
)

// A template contains the packages of a new environment: pip, and for old Pythons setuptools. Copying them is
// much faster than venv's installation, which takes seconds, and a matrix creates two environments for each build.

func (e *Env) getLibDir() string { return filepath.Join(e.spec.Dir, "lib") }

// createFromTemplate creates the environment from the cached template for key, if that exists.
func (e *Env) createFromTemplate(ctx context.Context, key string) (found bool, err error) {
	templateDir, found := e.spec.Index.Cache.Get(cache.Tools, key)
	if !found {
		return false, nil
	}
	if err := e.newCommand(e.spec.Python, "-m", "venv", "--without-pip", e.spec.Dir).Run(ctx); err != nil {
		return true, err
	}
	return true, copyWithTimes(templateDir, e.getLibDir())
}

func (e *Env) storeTemplate(key string) error {
	store := e.spec.Index.Cache
	scratchDir, removeScratch, err := store.CreateScratch()
	if err != nil {
		return err
	}
	defer removeScratch()
	templateDir := filepath.Join(scratchDir, "seed")
	if err = copyWithTimes(e.getLibDir(), templateDir); err == nil {
		_, err = store.Put(cache.Tools, key, templateDir)
	}
	return err
}

// copyWithTimes preserves modification times, by which Python validates cached bytecode.
func copyWithTimes(src, dst string) error {
	return fs.WalkDir(os.DirFS(src), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dst, name)
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return errors.Join(fsutil.CopyFile(filepath.Join(src, name), target, info.Mode().Perm()), os.Chtimes(target, info.ModTime(), info.ModTime()))
	})
}
