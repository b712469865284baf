package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

func (h *harness) findEngine(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := exec.CommandContext(ctx, "dagger", "core", "version").Run(); err != nil {
		h.addNotef("dagger: not measured, because no engine is reachable: %v", err)
		return false
	}
	return true
}

// frontend is one way to invoke build-wheel.
type frontend struct {
	name       string
	command    process.Command // to be followed by flags
	outputFlag string          // the flag that sets the output directory
}

// runDagger builds one wheel through each frontend, with Bazel 4, which the builder image has.
func (h *harness) runDagger(ctx context.Context) error {
	bazel, errBazel := testenv.InstallBazel("4")
	index, errIndex := testenv.StartServerForEngine(testenv.NewIndexHandler(h.getWheelDir()))
	if err := errors.Join(errBazel, errIndex, h.resetMachine()); err != nil {
		return err
	}
	defer index.Close()
	newEngineCommand := func(start ...string) process.Command {
		args := slices.Concat(start, []string{"build-wheel", "--python", pythons[0]}, testenv.GetEngineFlags(index.URL))
		return process.Command{Args: args, Dir: h.dir, Log: h.log, Env: os.Environ()}
	}
	dagger, _ := exec.LookPath("dagger")
	var host time.Duration
	for _, variant := range []frontend{
		{"host runner", h.newTfwheelCommand("build-wheel", "--python", h.interpreters[pythons[0]], "--bazel-binary", bazel, "--pip-index", index.URL), "--out"},
		{"tfwheel on the engine", newEngineCommand(h.getExecutable()), "--out"},
		{"dagger call", newEngineCommand(dagger, "--progress=plain", "-m", testenv.GetRepositoryRoot(), "call"), "-o"},
	} {
		cold, rerunTime, err := h.timeFrontend(ctx, variant)
		if err != nil {
			return err
		}
		if host == 0 {
			host = cold
		}
		h.addNotef("dagger: %s: cold %s (%+.0f%%), rerun %s", variant.name, formatSeconds(cold), 100*(cold.Seconds()/host.Seconds()-1), formatSeconds(rerunTime))
	}
	return nil
}

// timeFrontend first builds the plain miniature, untimed, so that images and tools are ready. A new macro
// then makes the compile cold, without emptying the user's cache.
func (h *harness) timeFrontend(ctx context.Context, variant frontend) (cold, rerunTime time.Duration, err error) {
	out := h.getPath("dist")
	build := func(source string, flags ...string) (time.Duration, error) {
		fsutil.RemoveAll(out)
		command := variant.command
		command.Args = slices.Concat(command.Args, []string{"--source", source, "--rules", h.getRulesFile()}, flags, []string{variant.outputFlag, out})
		return measureDuration(func() error { return command.Run(ctx) })
	}
	if _, err := build(filepath.Join(testenv.GetRepositoryRoot(), "testdata", "miniature")); err != nil {
		return 0, 0, err
	}
	mark := "--bazel-args=--copt=-DMINIATURE_MARK=" + rand.Text()
	if cold, err = build(h.getSourceDir(), mark); err != nil {
		return 0, 0, err
	}
	if rerunTime, err = build(h.getSourceDir(), mark); err != nil {
		return 0, 0, err
	}
	directories, err := artifact.Find(out)
	if err != nil {
		return 0, 0, err
	}
	return cold, rerunTime, verifyArtifacts(directories, h.selectCells()[:1], false)
}
