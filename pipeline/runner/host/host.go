// Package host runs tasks on this machine without privileges, and writes only below one cache directory.
package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/runner"
)

// Runner is a runner.Runner.
type Runner struct {
	cache      cache.Cache
	progress   io.Writer
	verbose    bool
	getScratch func() (string, error)
	cleanups   runner.Cleanups
}

// New returns a runner whose cache is cacheDirectory, an absolute path. It writes nothing until it is used.
func New(cacheDirectory string, progress io.Writer, verbose bool) *Runner {
	r := &Runner{cache: cache.Cache(cacheDirectory), progress: progress, verbose: verbose}
	r.getScratch = sync.OnceValues(func() (string, error) {
		directory, remove, err := r.cache.CreateScratch()
		if err != nil {
			return "", fmt.Errorf("%w; choose another directory with --cache-dir", err)
		}
		r.cleanups.Add(remove)
		return directory, nil
	})
	return r
}

// Capabilities implements runner.Runner.
func (r *Runner) Capabilities() runner.Capabilities {
	return runner.Capabilities{SameMachine: true, UserPaths: true, CacheDirectory: string(r.cache)}
}

// GetArchitecture implements runner.Runner.
func (r *Runner) GetArchitecture(context.Context) (string, error) { return runtime.GOARCH, nil }

// CreateTempDirectory implements runner.Runner.
func (r *Runner) CreateTempDirectory() (string, error) {
	scratch, err := r.getScratch()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(scratch, "")
}

// Import implements runner.Runner.
func (r *Runner) Import(_ context.Context, path string) (runner.Directory, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	}
	return runner.OpenLocalDirectory(path)
}

// PrepareImage implements runner.Runner. Tasks ignore their image.
func (r *Runner) PrepareImage(context.Context, *runner.Image) error { return nil }

// Run implements runner.Runner.
func (r *Runner) Run(ctx context.Context, task runner.Task) (reply []byte, output runner.Directory, err error) {
	env := runner.TaskEnvironment{
		Cache: string(r.cache), Tools: r.cache.Path(cache.Tools), Inputs: map[string]string{}, Secrets: task.Secrets,
		Progress: r.progress, Verbose: r.verbose, Defer: r.cleanups.Add,
	}
	for _, directory := range []*string{&env.Scratch, &env.Output} {
		if *directory, err = r.CreateTempDirectory(); err != nil {
			return nil, nil, err
		}
	}
	defer fsutil.RemoveAll(env.Scratch)
	for name, directory := range task.Inputs {
		env.Inputs[name] = string(directory.(runner.LocalDirectory))
	}
	return task.Step.Handle(ctx, env, task.Request), runner.LocalDirectory(env.Output), nil
}

// Close implements runner.Runner.
func (r *Runner) Close() error {
	r.cleanups.Run()
	return nil
}
