package main

import (
	"context"
	"time"
)

// cellCosts are the build times of a baseline that starts each cell from a new source tree.
type cellCosts struct {
	cold        time.Duration // the first cell on a machine
	warm        time.Duration // a later cell whose virtual environment exists
	repeat      time.Duration // a cell that this machine has built before
	environment time.Duration // creating one virtual environment
}

// extrapolate returns the durations of the scenarios with multiple cells.
func (costs cellCosts) extrapolate() map[string]time.Duration {
	pythonCount, all := time.Duration(len(pythons)), time.Duration(len(pythons)*len(cpus))
	fromCold := func(cells time.Duration) time.Duration {
		return costs.cold + (cells-1)*costs.warm + (pythonCount-1)*costs.environment
	}
	return map[string]time.Duration{fourPythons: fromCold(pythonCount), rerun: pythonCount * costs.repeat, cycle: 2*fromCold(all) + all*costs.repeat}
}

func (h *harness) recordCosts(method string, costs cellCosts) {
	h.recordTime(single, method, measurement{duration: costs.cold})
	derived := costs.extrapolate()
	for _, scenario := range []string{fourPythons, rerun, cycle} {
		h.recordTime(scenario, method, measurement{duration: derived[scenario], derived: true})
	}
}

// runS2I times one cell. With no cache, every other cell takes the same time, except for creating the virtual environment.
func (h *harness) runS2I(ctx context.Context) error {
	timings, err := driver{harness: h, name: s2i}.buildOnFreshMachine(ctx, "cold", h.selectCells()[:1])
	if err != nil {
		return err
	}
	cold, environment := timings[0].total, timings[0].getStepDuration(stepPython)
	h.recordCosts(s2i, cellCosts{cold: cold, warm: cold - environment, repeat: cold - environment, environment: environment})
	return nil
}

// runDiskCache times a cold cell, a second Python, and a rerun of the second.
func (h *harness) runDiskCache(ctx context.Context) error {
	d, cells := driver{harness: h, name: diskcache, flags: []string{"--disk_cache=" + h.getMachinePath("disk-cache")}}, h.selectCells()
	cold, err := d.buildOnFreshMachine(ctx, "cold", cells[:1])
	if err != nil {
		return err
	}
	if len(cells) == 1 {
		h.recordTime(single, diskcache, measurement{duration: cold[0].total})
		return nil
	}
	later, err := d.buildAll(ctx, "warm, then repeated", []cell{cells[1], cells[1]})
	if err != nil {
		return err
	}
	environment := later[0].getStepDuration(stepPython)
	h.recordCosts(diskcache, cellCosts{cold: cold[0].total, warm: later[0].total - environment, repeat: later[1].total, environment: environment})
	return nil
}

func (h *harness) newOneTreeDriver(name string, flags ...string) driver {
	return driver{harness: h, name: name, reusesTree: true, flags: append(flags, "--distinct_host_configuration=false")}
}

// runOneTree builds the cells sequentially, so the smaller scenarios are the first cells of the cycle's passes.
func (h *harness) runOneTree(ctx context.Context) error {
	d, cells := h.newOneTreeDriver(onetree), h.selectCells()
	defer d.stopServers()
	// With no remote cache, the patch on a fresh machine is a cold build like any other.
	d.patched = h.selected[cycle]
	cold, err := d.buildOnFreshMachine(ctx, "cold", cells)
	if err != nil {
		return err
	}
	h.recordTime(single, onetree, measurement{duration: cold[0].total})
	if len(cells) == 1 {
		return nil
	}
	h.recordTime(fourPythons, onetree, measurement{duration: sumTimings(cold[:len(pythons)]).total})
	if !h.isAnySelected(rerun, cycle) {
		return nil
	}
	rerunTimings, err := d.buildAll(ctx, "rerun", cells)
	if err != nil {
		return err
	}
	h.recordTime(rerun, onetree, measurement{duration: sumTimings(rerunTimings[:len(pythons)]).total})
	if !h.selected[cycle] {
		return nil
	}
	return h.finishOneTreeCycles(ctx, sumTimings(cold).total, sumTimings(rerunTimings).total)
}

// finishOneTreeCycles runs the cycle's first pass, which populates a remote cache, and then the patch with that cache.
func (h *harness) finishOneTreeCycles(ctx context.Context, patchedCold, rerunTime time.Duration) error {
	url, stop, err := h.startRemoteCache(onetree)
	if err != nil {
		return err
	}
	defer stop()
	d, cells := h.newOneTreeDriver(onetreeRemote, "--remote_cache="+url), h.selectCells()
	first, err := d.buildOnFreshMachine(ctx, "cold", cells)
	if err != nil {
		return err
	}
	// Plain onetree uploads nothing, so this pass is capped at the duration of its other cold pass.
	h.recordTime(cycle, onetree, measurement{duration: min(sumTimings(first).total, patchedCold) + patchedCold + rerunTime})

	d.patched = true
	patched, err := d.buildOnFreshMachine(ctx, "patched, fresh machine", cells)
	if err != nil {
		return err
	}
	repeat, err := d.buildAll(ctx, "rerun", cells[:1])
	if err != nil {
		return err
	}
	total := sumTimings(first).total + sumTimings(patched).total + time.Duration(len(cells))*repeat[0].total
	h.recordTime(cycle, onetreeRemote, measurement{duration: total, derived: true})
	return nil
}
