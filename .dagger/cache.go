package main

import (
	"context"

	"dagger/tfwheel/internal/dagger"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/tasks"
)

// Cache is the volume that builds share.
type Cache struct{}

// Show, clear, export or import the cache
func (*Tfwheel) Cache() *Cache { return &Cache{} }

// Show the size of each part of the cache
// +cache="never"
func (*Cache) Show(ctx context.Context) (string, error) {
	return getCacheMessage(ctx, tasks.CacheShow, nil)
}

// Delete the content of the cache
// +cache="never"
func (*Cache) Clear(ctx context.Context) (string, error) {
	return getCacheMessage(ctx, tasks.CacheClear, nil)
}

// Add an exported cache
// +cache="never"
func (*Cache) Import(ctx context.Context, archive *dagger.File) (string, error) {
	return getCacheMessage(ctx, tasks.CacheImport, archive)
}

// Return the parts that another machine can use, as a .tar.zst
// +cache="never"
func (*Cache) Export(ctx context.Context) (*dagger.File, error) {
	files, err := getCacheFiles(ctx, tasks.CacheExport)
	if err != nil {
		return nil, err
	}
	return files.File(tasks.CacheArchive), nil
}

// Return the last failure of each cell, with its log
// +cache="never"
func (*Cache) Logs(ctx context.Context) (*dagger.Directory, error) {
	return getCacheFiles(ctx, tasks.CacheLogs)
}

type cacheOptions struct{ archive options.File }

func getCacheMessage(ctx context.Context, operation tasks.CacheOperation, archive *dagger.File) (string, error) {
	return call(ctx, func(s *session, o cacheOptions) (string, error) {
		message, _, err := s.ManageCache(ctx, operation, o.archive)
		return message, err
	}, func(s *session, o *cacheOptions) { o.archive = s.copyFile("archive", archive) })
}

func getCacheFiles(ctx context.Context, operation tasks.CacheOperation) (*dagger.Directory, error) {
	return call(ctx, func(s *session, _ cacheOptions) (*dagger.Directory, error) {
		_, files, err := s.ManageCache(ctx, operation, "")
		return s.convertDirectory(files, err)
	}, func(*session, *cacheOptions) {})
}
