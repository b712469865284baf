package compile

import (
	"fmt"
	"time"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/sysinfo"
)

// CountJobs returns the number of parallel compilers for one of concurrentCount compiles on machine.
func CountJobs(machine sysinfo.Machine, recipe spec.Recipe, concurrentCount int) (int, error) {
	concurrentCount = max(concurrentCount, 1)
	memoryMiB := machine.MemoryMiB / concurrentCount
	if memoryMiB < recipe.MemoryMiB {
		return 0, fmt.Errorf("there are %d MiB of memory, and this release needs about %d; give the builder more, or override this check with --jobs 1", memoryMiB, recipe.MemoryMiB)
	}
	return max(1, min(machine.Cores/concurrentCount, 1+(memoryMiB-recipe.MemoryMiB)/max(recipe.MemoryPerJobMiB, 1))), nil
}

// EstimateDuration returns the duration of a cold compile with jobs compilers, or 0 if cost is unknown.
func EstimateDuration(cost spec.Cost, jobs int) time.Duration {
	serial := time.Duration(min(cost.SerialMinutes, cost.CPUMinutes)) * time.Minute
	return serial + (time.Duration(cost.CPUMinutes)*time.Minute-serial)/time.Duration(max(jobs, 1))
}
