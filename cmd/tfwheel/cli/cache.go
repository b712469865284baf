package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tfwheel/pipeline"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/output"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/tasks"
)

// cacheHandler runs a cache operation. file is its argument, if it takes one.
type cacheHandler func(ctx context.Context, p pipeline.Pipeline, operation tasks.CacheOperation, file string) (string, error)

func (a *app) newCacheCommand() *cobra.Command {
	parent := &cobra.Command{
		Use: "cache", Short: "Show, clear, export or import the cache",
		Example: "  tfwheel cache show\n  tfwheel cache export cache.tar.zst\n  tfwheel cache import cache.tar.zst --runner host",
		Args:    cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			return errors.New("cache needs one of show, clear, export, import and logs")
		},
	}
	addCommand := func(usage, summary string, handle cacheHandler) {
		argumentCount := strings.Count(usage, " ")
		parent.AddCommand(&cobra.Command{Use: usage, Short: summary, Args: cobra.ExactArgs(argumentCount), RunE: func(command *cobra.Command, args []string) error {
			return a.execute(command.Context(), func(p pipeline.Pipeline) (any, error) {
				message, err := handle(command.Context(), p, tasks.CacheOperation(command.Name()), cmp.Or(args...))
				if err != nil {
					return nil, err
				}
				return message, nil
			})
		}})
	}
	addCommand("show", "Show the size of each part of the cache", runCacheOperation)
	addCommand("clear", "Delete the content of the cache", runCacheOperation)
	addCommand("import FILE", "Add an exported cache", runCacheOperation)
	addCommand("export FILE", "Write the parts that another machine can use, as a .tar.zst", exportCache)
	addCommand("logs", "Write the last failure of each cell, with its log, into --out", exportFailures)
	return parent
}

func runCacheOperation(ctx context.Context, p pipeline.Pipeline, operation tasks.CacheOperation, file string) (string, error) {
	message, _, err := p.ManageCache(ctx, operation, options.File(file))
	return message, err
}

func exportCache(ctx context.Context, p pipeline.Pipeline, operation tasks.CacheOperation, file string) (string, error) {
	return file, output.WriteCacheExport(ctx, file, func() (runner.Directory, error) {
		_, files, err := p.ManageCache(ctx, operation, "")
		return files, err
	})
}

func exportFailures(ctx context.Context, p pipeline.Pipeline, operation tasks.CacheOperation, _ string) (string, error) {
	_, files, err := p.ManageCache(ctx, operation, "")
	if err != nil {
		return "", err
	}
	return getOutputDirectory(p).WriteFailures(ctx, files)
}
