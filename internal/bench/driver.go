package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/venv"
)

// stepPython creates the virtual environment, once for each Python and machine.
const stepPython = "Python"

// driver is a baseline: a script that runs configure, Bazel, the packaging script and the checks.
type driver struct {
	*harness
	name string
	// reusesTree gives each CPU target one tree and Bazel server, and all Pythons one path.
	// Otherwise every wheel starts from a fresh tree.
	reusesTree bool
	flags      []string
	patched    bool
}

// job is the build of one cell.
type job struct {
	driver
	timing
	cell  cell
	build spec.Build
	// Outputs.
	wheel  string
	checks []artifact.Check
}

// buildAll builds cells one after another, and prints each one's time.
func (d driver) buildAll(ctx context.Context, description string, cells []cell) (timings []timing, err error) {
	for _, c := range cells {
		j := &job{driver: d, cell: c}
		if err := j.runSteps(ctx); err != nil {
			return nil, fmt.Errorf("%s, %s: %w", description, c, err)
		}
		d.printf("%s: %s: %s: %s", d.name, description, c, j.timing)
		timings = append(timings, j.timing)
	}
	if len(cells) > 1 {
		d.printf("%s: %s: %s", d.name, description, sumTimings(timings))
	}
	return timings, nil
}

// stopServers is not timed, like all other optional cleanup of a baseline.
func (d driver) stopServers() {
	for _, cpu := range cpus {
		bazel.StopServer(d.getOutputBase(cpu))
	}
}

func (d driver) getOutputBase(cpu string) string { return d.getMachinePath(cpu, "output") }

// buildOnFreshMachine deletes all state of earlier builds, then calls buildAll.
func (d driver) buildOnFreshMachine(ctx context.Context, description string, cells []cell) ([]timing, error) {
	d.stopServers()
	if err := d.resetMachine(); err != nil {
		return nil, err
	}
	return d.buildAll(ctx, description, cells)
}

func (j *job) getSourceTree() string { return j.getMachinePath(j.cell.cpu, "tensorflow") }
func (j *job) getVenv() string       { return j.getMachinePath("python" + j.cell.python) }

// getActiveVenv returns a symlink to the current virtual environment. PATH is part of every action key, so it
// contains this symlink and no other environment.
func (j *job) getActiveVenv() string { return j.getMachinePath("python") }

func (j *job) runSteps(ctx context.Context) error {
	// The configure variables, flags and packages come from tfwheel's plan, so all methods compile the same code.
	plan, err := runAndDecode[struct{ Builds []spec.Build }](ctx, j.newTfwheelCommand(append([]string{"plan"}, j.getSelectionFlags([]cell{j.cell})...)...))
	if err != nil {
		return err
	}
	j.build = plan.Builds[0]
	fsutil.RemoveAll(j.getMachinePath("dist"))
	if !j.reusesTree {
		fsutil.RemoveAll(j.getMachinePath(j.cell.cpu))
	}
	for _, s := range []struct {
		name   string
		action func(context.Context) error
	}{{stepPython, j.preparePython}, {"configure", j.prepareTree}, {"compile", j.compileTarget}, {"package", j.packageWheel}, {"check", j.checkWheel}} {
		duration, err := measureDuration(func() error { return s.action(ctx) })
		if err != nil {
			return err
		}
		j.total += duration
		j.addStep(s.name, duration)
	}
	return verifyWheel(j.wheel, j.checks, j.cell, j.patched)
}

func (j *job) preparePython(ctx context.Context) error {
	if err := errors.Join(os.RemoveAll(j.getActiveVenv()), os.Symlink(j.getVenv(), j.getActiveVenv())); err != nil || pathExists(j.getVenv()) {
		return err
	}
	env, err := venv.Create(ctx, venv.Spec{
		Python: j.interpreters[j.cell.python], Dir: j.getVenv(), Bootstrap: j.build.Python.Bootstrap,
		Index: venv.Index{URL: j.getWheelDir(), Cache: cache.Cache(j.getMachinePath("cache"))}, Log: j.log,
	})
	if err != nil {
		return err
	}
	return env.Install(ctx, j.build.Python.Packages...)
}

// prepareTree skips an existing tree: with one Python path, configure would write the same files.
func (j *job) prepareTree(ctx context.Context) error {
	if pathExists(j.getSourceTree()) {
		return nil
	}
	if err := os.CopyFS(j.getSourceTree(), os.DirFS(j.getSourceDir())); err != nil {
		return err
	}
	if j.patched {
		if err := j.newCommand("patch", "-p1", "--input", j.getPatchFile()).Run(ctx); err != nil {
			return err
		}
	}
	configure := j.newCommand("bash", filepath.Join(j.getSourceTree(), "configure"))
	configure.Dir = j.getMachinePath() // in a tree, its `bazel version` would leave an output base among the shared tools
	return configure.Run(ctx)
}

func (j *job) compileTarget(ctx context.Context) error {
	startup, flags := []string{"--batch"}, j.flags
	if j.reusesTree {
		// With a fixed path, Bazel would reuse the previous Python's headers. This variable reruns the
		// repository rule, and is in no action key.
		startup, flags = []string{"--max_idle_secs=900"}, append(slices.Clone(flags), "--repo_env=PYTHON_LIB_PATH="+getSitePackages(j.getVenv(), j.cell.python))
	}
	build := j.newCommand(slices.Concat(
		[]string{j.bazel, "--output_base=" + j.getOutputBase(j.cell.cpu)}, startup,
		[]string{"build", "--color=no", "--curses=no"}, j.build.Recipe.Flags, flags, []string{j.build.Recipe.Target},
	)...)
	build.Log = j.newWatchedLog(func(line string) {
		if summary, ok := bazel.ParseSummary(line); ok {
			j.actionsRun, j.actionsReused = summary.Run, summary.Cached
		}
	})
	return build.Run(ctx)
}

func (j *job) packageWheel(ctx context.Context) (err error) {
	script := filepath.Join(j.getSourceTree(), "bazel-bin", strings.Replace(j.build.Recipe.Target, ":", "/", 1))
	if err := j.newCommand(script, j.getMachinePath("dist")).Run(ctx); err != nil {
		return err
	}
	j.wheel, err = findOnlyFile(j.getMachinePath("dist"), "*.whl")
	return err
}

func (j *job) checkWheel(ctx context.Context) (err error) {
	j.checks, err = runAndDecode[[]artifact.Check](ctx, j.newTfwheelCommand("check-wheel", j.wheel,
		"--cpu", j.cell.cpu, "--python", j.interpreters[j.cell.python], "--pip-index", j.getWheelDir(), "--rules", j.getRulesFile()))
	return err
}

// newCommand returns a command that runs in the source tree, with the configure variables in its environment.
func (j *job) newCommand(args ...string) process.Command {
	python, library := j.getVenv(), getSitePackages(j.getVenv(), j.cell.python)
	if j.reusesTree {
		python, library = j.getActiveVenv(), filepath.Join(j.getActiveVenv(), "lib")
	}
	env := []string{
		"PATH=" + strings.Join([]string{filepath.Dir(j.bazel), filepath.Join(j.getActiveVenv(), "bin"), process.SystemPath}, ":"),
		"HOME=" + j.getMachinePath("home"), "USER=baseline",
		"PYTHON_BIN_PATH=" + filepath.Join(python, "bin", "python"), "PYTHON_LIB_PATH=" + library,
	}
	for name, value := range j.build.Recipe.Env {
		env = append(env, name+"="+value)
	}
	return process.Command{Args: args, Dir: j.getSourceTree(), Env: env, Log: j.log}
}

func getSitePackages(environment, version string) string {
	return filepath.Join(environment, "lib", "python"+version, "site-packages")
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
