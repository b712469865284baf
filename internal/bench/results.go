package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// The scenarios.
const (
	single      = "single"
	fourPythons = "pythons"
	rerun       = "rerun"
	cycle       = "cycle"
	relabel     = "relabel"
	staticCheck = "check"
	onDagger    = "dagger"
)

var scenarios = []string{single, fourPythons, rerun, cycle, relabel, staticCheck, onDagger}

// The methods that build wheels.
const (
	tfwheel       = "tfwheel"
	s2i           = "s2i"
	diskcache     = "diskcache"
	onetree       = "onetree"
	onetreeRemote = "onetree+remote"
)

var baselines = []string{s2i, diskcache, onetree, onetreeRemote, "wheel", "auditwheel"}

// measurement is the duration of one method in one scenario.
type measurement struct {
	duration time.Duration
	// derived is set if the duration is extrapolated from fewer cells.
	derived bool
}

func (m measurement) String() string {
	if m.derived {
		return formatSeconds(m.duration) + " (derived)"
	}
	return formatSeconds(m.duration)
}

// results prints each measurement as it is made, and keeps it for the summary.
type results struct {
	out io.Writer
	// selected is the set of scenarios to run.
	selected     map[string]bool
	measurements map[[2]string]measurement
	notes        []string
}

func newResults(out io.Writer, names []string) (results, error) {
	r := results{out: out, selected: map[string]bool{}, measurements: map[[2]string]measurement{}}
	for _, name := range names {
		if !slices.Contains(scenarios, name) {
			return r, fmt.Errorf("-scenario: unknown value %q, expected one of %s", name, strings.Join(scenarios, ", "))
		}
		r.selected[name] = true
	}
	return r, nil
}

func (r *results) isAnySelected(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.selected[name] })
}

func (r *results) printf(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

// addNotef records a result that is not a ratio.
func (r *results) addNotef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
	r.printf(format, args...)
}

func (r *results) recordTime(scenario, method string, m measurement) {
	r.measurements[[2]string{scenario, method}] = m
	if r.selected[scenario] {
		r.printf("time %s %s %s", scenario, method, m)
	}
}

// formatSummary returns a Markdown table, the notes, and a line for each ratio of a baseline's time to tfwheel's.
func (r *results) formatSummary() string {
	var rows, ratios, notes strings.Builder
	for _, scenario := range scenarios {
		for _, baseline := range baselines {
			tfwheelTime, hasTfwheel := r.measurements[[2]string{scenario, tfwheel}]
			baselineTime, hasBaseline := r.measurements[[2]string{scenario, baseline}]
			if !r.selected[scenario] || !hasTfwheel || !hasBaseline {
				continue
			}
			ratio := baselineTime.duration.Seconds() / tfwheelTime.duration.Seconds()
			fmt.Fprintf(&rows, "| %s | %s | %s | %s | %.2f |\n", scenario, baseline, baselineTime, tfwheelTime, ratio)
			fmt.Fprintf(&ratios, "ratio %s %s %.2f\n", scenario, baseline, ratio)
		}
	}
	for _, note := range r.notes {
		fmt.Fprintf(&notes, "- %s\n", note)
	}
	table := ""
	if rows.Len() > 0 {
		table = "| Scenario | Baseline | Baseline's time | tfwheel's | Ratio |\n|---|---|--:|--:|--:|\n" + rows.String()
	}
	return strings.Join(slices.DeleteFunc([]string{table, notes.String(), ratios.String()}, func(part string) bool { return part == "" }), "\n")
}
