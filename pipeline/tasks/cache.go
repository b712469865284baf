package tasks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/runner"
)

// CacheOperation is a subcommand of cache.
type CacheOperation string

// The cache operations.
const (
	CacheShow   CacheOperation = "show"
	CacheClear  CacheOperation = "clear"
	CacheExport CacheOperation = "export" // writes CacheArchive into the output
	CacheImport CacheOperation = "import"
	CacheLogs   CacheOperation = "logs" // writes the failed artifacts into the output
)

// CacheArchive is the file name of an export.
const CacheArchive = "tfwheel-cache.tar.zst"

// CacheRequest is the input of ManageCache.
type CacheRequest struct {
	Operation CacheOperation
	Archive   string // for CacheImport, in InputFiles
}

// ManageCache performs an operation, and returns a message for the user.
var ManageCache = runner.Step[CacheRequest, string]{Name: "cache", Do: manageCache}

func manageCache(_ context.Context, task runner.TaskEnvironment, request CacheRequest) (string, error) {
	store := cache.Cache(task.Cache)
	switch request.Operation {
	case CacheShow:
		return store.FormatUsage(), nil
	case CacheClear:
		return "The cache is empty.", store.Clear(task.Scratch)
	case CacheExport:
		file, err := os.Create(filepath.Join(task.Output, CacheArchive))
		if err != nil {
			return "", err
		}
		return "", errors.Join(store.Export(file), file.Close())
	case CacheImport:
		file, err := os.Open(filepath.Join(task.Inputs[InputFiles], request.Archive))
		if err != nil {
			return "", err
		}
		defer file.Close()
		fileCount, err := store.Import(file)
		return fmt.Sprintf("Imported %d files.", fileCount), err
	case CacheLogs:
		failures := store.Path(cache.Failures)
		if entries, _ := os.ReadDir(failures); len(entries) == 0 {
			return "", errors.New("the cache contains no failed build")
		}
		return "", os.CopyFS(filepath.Join(task.Output, artifact.FailedDir), os.DirFS(failures))
	}
	return "", fmt.Errorf("unknown cache operation %q", request.Operation)
}
