package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/fsutil"
)

// report is the JSON output of build-matrix.
type report struct {
	Cells []struct {
		Cell      string
		Directory string `json:"folder"`
		Seconds   float64
		artifact.ActionCounts
	}
}

// runTfwheelSingle is a separate run: in a matrix, a cell's check shares the cores with the next compile.
func (h *harness) runTfwheelSingle(ctx context.Context) error {
	if err := h.resetMachine(); err != nil {
		return err
	}
	duration, err := h.buildWithTfwheel(ctx, "one wheel, cold", h.selectCells()[:1], false)
	if err == nil {
		h.recordTime(single, tfwheel, measurement{duration: duration})
	}
	return err
}

// runTfwheelMatrix runs the scenarios with four Pythons. The cycle begins with the command that is `pythons`.
func (h *harness) runTfwheelMatrix(ctx context.Context) error {
	var remote []string
	if h.selected[cycle] {
		url, stop, err := h.startRemoteCache(tfwheel)
		if err != nil {
			return err
		}
		defer stop()
		remote = []string{"--remote-cache", url}
	}
	all, firstCPUCells := h.selectCells(), h.selectCells()[:len(pythons)]
	if err := h.resetMachine(); err != nil {
		return err
	}
	cold, err := h.buildWithTfwheel(ctx, "four Pythons, cold", firstCPUCells, false, remote...)
	if err != nil {
		return err
	}
	h.recordTime(fourPythons, tfwheel, measurement{duration: cold})
	rerunTime, err := h.buildWithTfwheel(ctx, "four Pythons, rerun", firstCPUCells, false, remote...)
	if err != nil {
		return err
	}
	h.recordTime(rerun, tfwheel, measurement{duration: rerunTime})
	if !h.selected[cycle] {
		return nil
	}

	otherCPU, err := h.buildWithTfwheel(ctx, "four Pythons, second CPU", all[len(firstCPUCells):], false, remote...)
	if err != nil {
		return err
	}
	if err := h.resetMachine(); err != nil {
		return err
	}
	total := cold + otherCPU
	for _, description := range []string{"all, patched, fresh machine", "all, rerun"} {
		duration, err := h.buildWithTfwheel(ctx, description, all, true, remote...)
		if err != nil {
			return err
		}
		total += duration
	}
	h.recordTime(cycle, tfwheel, measurement{duration: total})
	return nil
}

// buildWithTfwheel times one command, from its start to its exit.
func (h *harness) buildWithTfwheel(ctx context.Context, description string, cells []cell, patched bool, flags ...string) (time.Duration, error) {
	out := h.getPath("dist")
	fsutil.RemoveAll(out)
	args := slices.Concat([]string{"build-matrix", "--out", out, "--pip-index", h.getWheelDir()}, h.getSelectionFlags(cells), flags)
	if patched {
		args = append(args, "--patch", h.getPatchFile())
	}
	command, timer := h.newTfwheelCommand(args...), newStepTimer()
	command.Log = h.newWatchedLog(timer.parseLine)

	started := time.Now()
	output, err := runAndDecode[report](ctx, command)
	timer.total = time.Since(started)
	if err != nil {
		return 0, err
	}
	var directories []string
	for _, row := range output.Cells {
		timer.finishCell(row.Cell, time.Duration(row.Seconds*float64(time.Second)))
		timer.actionsRun, timer.actionsReused, directories = timer.actionsRun+row.Run, timer.actionsReused+row.Reused, append(directories, row.Directory)
	}
	h.printf("%s: %s: %s", tfwheel, description, timer.timing)
	return timer.total, verifyArtifacts(directories, cells, patched)
}

// verifyArtifacts requires one correct wheel for each cell.
func verifyArtifacts(directories []string, cells []cell, patched bool) error {
	missing := slices.Clone(cells)
	for _, directory := range directories {
		built, err := artifact.Open(directory)
		if err != nil {
			return err
		}
		c := cell{built.Info.Build.Python.Version, built.Info.Build.CPU.Name}
		if err := verifyWheel(built.WheelPath(), built.Info.Checks, c, patched); err != nil {
			return err
		}
		missing = slices.DeleteFunc(missing, func(other cell) bool { return other == c })
	}
	if len(missing) > 0 {
		return fmt.Errorf("there is no wheel for %v", missing)
	}
	return nil
}

// newWatchedLog returns a writer to the log that also passes each line to watch.
func (h *harness) newWatchedLog(watch func(line string)) io.Writer {
	log := buildlog.New(h.log, io.Discard, "", false, nil)
	log.WatchLines(watch)
	return log
}
