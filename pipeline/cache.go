package pipeline

import (
	"context"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/tasks"
)

// ManageCache performs a cache operation, and returns its message and files. archive is for tasks.CacheImport.
func (p Pipeline) ManageCache(ctx context.Context, operation tasks.CacheOperation, archive options.File) (string, runner.Directory, error) {
	// A task would create the cache, and a scratch directory in it.
	if store := cache.Cache(p.Runner.Capabilities().CacheDirectory); store != "" && operation == tasks.CacheShow {
		if _, err := store.IsClaimed(); err != nil {
			return "", nil, errcode.Invalidf("--cache-dir: %w", err)
		}
		return store.FormatUsage(), nil, nil
	}
	var task runner.Task
	if archive != "" {
		files, err := p.Runner.Import(ctx, string(archive))
		if err != nil {
			return "", nil, errcode.Invalidf("%w", err)
		}
		task = task.WithInput(tasks.InputFiles, files)
	}
	return tasks.ManageCache.Run(ctx, p.Runner, task, tasks.CacheRequest{Operation: operation, Archive: archive.Name()})
}
