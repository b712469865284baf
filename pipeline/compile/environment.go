package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/sysinfo"
)

// environment is the context of every stage. No stage modifies it.
type environment struct {
	Request
	task    runner.TaskEnvironment
	log     *buildlog.Log
	machine sysinfo.Machine
	started time.Time

	cache cache.Cache
	// buildCache stores Python environments, workspaces and actions. With --no-cache it is temporary.
	buildCache cache.Cache
	scratch    string // on the cache's file system
	minFreeMiB int    // Bazel is stopped when less space than this is free
	// bundleStaging is the directory in which CreateBundle collects the inputs. It is empty in a build.
	bundleStaging string
	cleanups      *runner.Cleanups
}

// openEnvironment starts the artifact in task.Output. The caller must call env.cleanups.Run.
func openEnvironment(task runner.TaskEnvironment, request Request) (env environment, recorder *Recorder, err error) {
	if strings.ContainsAny(task.Cache, " \t\n:'\"$\\") {
		return env, nil, fmt.Errorf("TensorFlow's scripts fail below %q; give --cache-dir a path without spaces or quotes", task.Cache)
	}
	if err := bazel.LimitOpenFiles(); err != nil {
		return env, nil, err
	}
	if recorder, err = NewRecorder(task, request); err != nil {
		return env, nil, err
	}
	store := cache.Cache(task.Cache)
	scratch, removeScratch, err := store.CreateScratch()
	if err != nil {
		recorder.Close()
		return env, nil, err
	}
	env = environment{
		Request: request, task: task, log: recorder.Log, machine: sysinfo.DetectMachine(), started: time.Now(),
		cache: store, buildCache: store, scratch: scratch, minFreeMiB: defaultMinFreeMiB, cleanups: new(runner.Cleanups),
	}
	env.cleanups.Add(removeScratch)
	env.cleanups.Add(recorder.Close)
	if request.Limits.NoCache {
		env.buildCache = cache.Cache(filepath.Join(scratch, "cold"))
	}
	return env, recorder, nil
}

// ensureToolDirectory returns a directory whose path is the same in every run. If it does not exist,
// write creates its content in a staging directory.
func (env environment) ensureToolDirectory(name string, write func(staging, final string) error) (string, error) {
	final := filepath.Join(env.task.Tools, name)
	if _, err := os.Stat(final); err == nil {
		return final, nil
	}
	if err := os.MkdirAll(env.task.Tools, 0o755); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(env.task.Tools, "unfinished")
	if err != nil {
		return "", err
	}
	defer fsutil.RemoveAll(staging)
	if err := write(staging, final); err != nil {
		return "", err
	}
	if err := os.Rename(staging, final); err != nil && !os.IsExist(err) { // a concurrent run created the same content
		return "", err
	}
	return final, nil
}
