package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// cell is one wheel to build.
type cell struct{ python, cpu string }

func (c cell) String() string { return c.python + " " + c.cpu }

// The matrix. Its cells are built in this order, grouped by CPU target.
var (
	pythons = []string{"3.12", "3.11", "3.10", "3.9"}
	cpus    = []string{"x86-64-v3", "x86-64-v2"}
)

func crossProduct(pythons, cpus []string) (cells []cell) {
	for _, cpu := range cpus {
		for _, python := range pythons {
			cells = append(cells, cell{python, cpu})
		}
	}
	return cells
}

// harness contains the state that all build methods share. Its setup is not timed.
type harness struct {
	results
	dir       string
	fileCount int
	log       io.Writer

	bazel        string
	interpreters map[string]string
}

func (h *harness) getPath(names ...string) string {
	return filepath.Join(append([]string{h.dir}, names...)...)
}

func (h *harness) getExecutable() string { return h.getPath("tfwheel") }
func (h *harness) getSourceDir() string  { return h.getPath("source") }
func (h *harness) getRulesFile() string  { return h.getPath("rules.yaml") }
func (h *harness) getPatchFile() string  { return h.getPath("greeting.patch") }
func (h *harness) getWheelDir() string   { return h.getPath("packages") }

// getMachinePath returns a path on the simulated machine. As on CI runners, all methods use the same paths.
func (h *harness) getMachinePath(names ...string) string {
	return filepath.Join(h.getPath("machine"), filepath.Join(names...))
}

// resetMachine deletes everything that a method has created, except its remote cache.
func (h *harness) resetMachine() error {
	fsutil.RemoveAll(h.getMachinePath())
	return errors.Join(os.Mkdir(h.getMachinePath(), 0o755), os.Mkdir(h.getMachinePath("home"), 0o755))
}

// selectCells returns the cells that the selected scenarios build.
func (h *harness) selectCells() []cell {
	switch {
	case h.selected[cycle]:
		return crossProduct(pythons, cpus)
	case h.isAnySelected(fourPythons, rerun):
		return crossProduct(pythons, cpus[:1])
	default:
		return crossProduct(pythons[:1], cpus[:1])
	}
}

func (h *harness) buildExecutable(ctx context.Context) error {
	build := exec.CommandContext(ctx, "go", "build", "-o", h.getExecutable(), "./cmd/tfwheel")
	build.Dir, build.Env, build.Stderr = testenv.GetRepositoryRoot(), append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

// prepareBuilds installs the tools and writes the workload, which is a copy that later edits to the repository do not affect.
func (h *harness) prepareBuilds() (err error) {
	for _, name := range []string{"g++", "qemu-x86_64"} {
		if _, err := testenv.InstallExecutable(name); err != nil {
			return err
		}
	}
	if h.bazel, err = testenv.InstallBazel(testenv.DefaultBazel); err != nil {
		return err
	}
	h.interpreters = map[string]string{}
	for _, c := range h.selectCells() {
		if err := h.installPython(c.python); err != nil {
			return err
		}
	}
	return errors.Join(
		generateWorkload(h.getSourceDir(), h.fileCount), os.WriteFile(h.getPatchFile(), []byte(greetingPatch), 0o644),
		fsutil.CopyFile(filepath.Join(testenv.GetRepositoryRoot(), "testdata", "miniature.yaml"), h.getRulesFile(), 0o644),
	)
}

// installPython also adds that Python's packages to the directory that serves as the index.
func (h *harness) installPython(version string) (err error) {
	if h.interpreters[version], err = testenv.InstallPython(version); err != nil {
		return err
	}
	wheelhouse, err := testenv.CreateWheelhouse(version)
	if err := errors.Join(err, os.MkdirAll(h.getWheelDir(), 0o755)); err != nil {
		return err
	}
	wheels, _ := filepath.Glob(filepath.Join(wheelhouse, "*.whl"))
	for _, wheel := range wheels {
		if err := os.Symlink(wheel, filepath.Join(h.getWheelDir(), filepath.Base(wheel))); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// startRemoteCache starts an empty remote cache for method.
func (h *harness) startRemoteCache(method string) (url string, stop func(), err error) {
	return testenv.StartNginx(h.getPath("remote-"+method), "127.0.0.1", "")
}

// newTfwheelCommand returns a command for the host runner, with the simulated machine's cache and JSON output.
func (h *harness) newTfwheelCommand(args ...string) process.Command {
	path := []string{process.SystemPath}
	if h.bazel != "" {
		path = []string{filepath.Dir(h.bazel), process.SystemPath}
	}
	return process.Command{
		Args: append([]string{h.getExecutable(), "--runner", "host", "--json", "--cache-dir", h.getMachinePath("cache")}, args...),
		Dir:  h.dir, Log: h.log, Env: []string{"PATH=" + strings.Join(path, ":"), "HOME=" + h.getMachinePath("home")},
	}
}

// getSelectionFlags returns the flags that select cells of the workload.
func (h *harness) getSelectionFlags(cells []cell) []string {
	flags := []string{"--source", h.getSourceDir(), "--rules", h.getRulesFile()}
	seen := map[string]bool{}
	for _, c := range cells {
		for _, flag := range []string{"--python=" + h.interpreters[c.python], "--cpu=" + c.cpu} {
			if !seen[flag] {
				seen[flag], flags = true, append(flags, flag)
			}
		}
	}
	return flags
}

// runAndDecode runs a command and decodes its JSON output.
func runAndDecode[T any](ctx context.Context, command process.Command) (output T, err error) {
	text, err := command.Output(ctx)
	if err != nil {
		return output, fmt.Errorf("%w\n%s", err, text)
	}
	return output, json.Unmarshal([]byte(text), &output)
}
