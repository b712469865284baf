package plan

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/sysinfo"
)

// Estimate is the time, disk and memory that a group's first build needs with an empty cache.
type Estimate struct {
	// Seconds is the compile time with Jobs compilers. It is 0 where the rules have no cost for the release.
	Seconds   int `json:"seconds,omitempty"`
	Jobs      int `json:"jobs"`
	DiskMiB   int `json:"disk_mib"`
	MemoryMiB int `json:"memory_mib"`
	// Measured is true where the values scale a complete build of this release.
	Measured bool `json:"measured"`
}

func estimateBuild(recipe spec.Recipe, host sysinfo.Machine) Estimate {
	jobs, _ := compile.CountJobs(host, recipe, 1) // too little memory is shown beside MemoryMiB
	jobs = max(jobs, 1)
	return Estimate{
		Seconds: int(compile.EstimateDuration(recipe.Cost, jobs).Seconds()), Jobs: jobs, Measured: recipe.Cost.Measured,
		DiskMiB: recipe.DiskMiB, MemoryMiB: recipe.MemoryMiB + (jobs-1)*recipe.MemoryPerJobMiB,
	}
}

func (e Estimate) formatBasis() string {
	if e.Measured {
		return "measured"
	}
	return "estimated"
}

func (e Estimate) formatTime() string {
	return "about " + buildlog.FormatEstimate(time.Duration(e.Seconds)*time.Second)
}

// String is the short form, for a matrix.
func (e Estimate) String() string {
	parts := []string{formatMiB(e.DiskMiB) + " of disk", formatMiB(e.MemoryMiB) + " of memory"}
	if e.Seconds > 0 {
		parts = append([]string{e.formatTime()}, parts...)
	}
	return strings.Join(parts, ", ") + " (" + e.formatBasis() + ")"
}

// toChoices returns the rows of a single cell's plan.
func (e Estimate) toChoices(cost spec.Cost, host sysinfo.Machine) (rows []matrix.Choice) {
	if e.Seconds > 0 {
		rows = append(rows, matrix.Choice{Name: "Time", Value: e.formatTime(), Reason: fmt.Sprintf(
			"from an empty cache: %d CPU-minutes (%s), in %s on this machine's %s", cost.CPUMinutes, e.formatBasis(), formatCount(e.Jobs, "job"), formatCount(host.Cores, "core"))})
	}
	return append(rows,
		matrix.Choice{Name: "Disk", Value: formatMiB(e.DiskMiB), Reason: e.formatBasis()},
		matrix.Choice{Name: "Memory", Value: formatMiB(e.MemoryMiB), Reason: fmt.Sprintf("%s, for %s; this machine has %s", e.formatBasis(), formatCount(e.Jobs, "job"), formatMiB(host.MemoryMiB))},
	)
}

func formatMiB(size int) string { return humanize.IBytes(uint64(size) << 20) }
