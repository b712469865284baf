package compile

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/runner"
)

// bazelExecutable is the Bazel of a build.
type bazelExecutable struct {
	path string
	// reportedVersion is empty for an executable that was built without a label.
	reportedVersion string
	isOnPath        bool
}

// ExportBazel writes the Bazel of request into task.Output as "bazel", unless the builder has it on PATH.
func ExportBazel(ctx context.Context, task runner.TaskEnvironment, request Request) error {
	destination := filepath.Join(task.Output, "bazel")
	task.Output = task.Scratch // for the log
	env, _, err := openEnvironment(task, request)
	if err != nil {
		return err
	}
	defer env.cleanups.Run()
	executable, err := findBazel(ctx, env, getOnlineDependencies(env))
	if err != nil || executable.isOnPath {
		return err
	}
	return fsutil.CopyFile(executable.path, destination, 0o755)
}

// findBazel returns the user's executable, else the one on PATH if it has the planned version, else
// the bundle's, else a download.
func findBazel(ctx context.Context, env environment, deps dependencies) (bazelExecutable, error) {
	planned := env.Build.Bazel.Version
	inspect := func(path string) (bazelExecutable, error) {
		reported, err := bazel.ReadVersion(ctx, path, GetBazelHome(env.cache))
		return bazelExecutable{path: path, reportedVersion: reported}, err
	}
	isPlanned := func(e bazelExecutable) bool {
		return e.reportedVersion == planned || e.reportedVersion == "" && env.Tools.BazelExplicit
	}

	if env.Tools.BazelFile != "" {
		executable, err := inspect(filepath.Join(env.task.Inputs[InputBazel], env.Tools.BazelFile))
		if err == nil && !isPlanned(executable) {
			err = fmt.Errorf("--bazel-binary reports the version %q, and the plan is for %s; give its version with --bazel", executable.reportedVersion, planned)
		}
		return executable, err
	}
	// The one on PATH may be a launcher, which a bundle cannot use.
	if path, err := exec.LookPath("bazel"); err == nil && env.bundleStaging == "" {
		if executable, err := inspect(path); err == nil && isPlanned(executable) {
			executable.isOnPath = true
			return executable, nil
		}
	}
	if deps.offline {
		return inspect(filepath.Join(deps.bundleInputs, bundle.BazelFile))
	}
	path, err := bazel.Download(ctx, env.cache, env.Build.Bazel, env.Downloads.BazelMirror, env.log)
	if err != nil {
		return bazelExecutable{}, err
	}
	return inspect(path)
}

// GetBazelHome returns the HOME that Bazel runs with. Bazel writes to it, and would read the user's .bazelrc in theirs.
func GetBazelHome(store cache.Cache) string { return store.Path(cache.Tools, "home") }
