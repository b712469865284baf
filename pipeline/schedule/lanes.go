package schedule

import (
	"slices"

	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/sysinfo"
)

// minJobsPerLane is the smallest compiler count that justifies another Bazel server.
const minJobsPerLane = 4

// lane contains the indexes of jobs that compile in turn.
type lane []int

// assignLanes partitions jobs by their Lane key. The jobs of each group are adjacent.
func assignLanes(jobs []Job) (lanes []lane) {
	laneIndexes, firstInGroup := map[string]int{}, map[string]int{}
	for index, job := range jobs {
		if _, exists := laneIndexes[job.Keys.Lane]; !exists {
			laneIndexes[job.Keys.Lane], lanes = len(lanes), append(lanes, nil)
		}
		if _, exists := firstInGroup[job.Keys.Group]; !exists {
			firstInGroup[job.Keys.Group] = index
		}
		laneIndex := laneIndexes[job.Keys.Lane]
		lanes[laneIndex] = append(lanes[laneIndex], index)
	}
	for _, indexes := range lanes {
		slices.SortStableFunc(indexes, func(a, b int) int { return firstInGroup[jobs[a].Keys.Group] - firstInGroup[jobs[b].Keys.Group] })
	}
	return lanes
}

// countConcurrentLanes returns how many of laneCount lanes can compile at once on machine.
func countConcurrentLanes(machine sysinfo.Machine, jobs []Job, laneCount int) int {
	for _, job := range jobs {
		for ; laneCount > 1; laneCount-- {
			available, _ := compile.CountJobs(machine, job.Request.Build.Recipe, laneCount)
			if limit := job.Request.Limits.Jobs; available >= minJobsPerLane && (limit == 0 || limit/laneCount >= minJobsPerLane) {
				break
			}
		}
	}
	return laneCount
}
