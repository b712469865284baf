package buildlog

import (
	"math"
	"sync"
	"time"
)

const (
	// minWindow is the shortest interval from which a rate is computed.
	minWindow = 3 * time.Second
	// maxWarmUp bounds the start of a step that the rate excludes, in which up-to-date actions finish in a burst.
	maxWarmUp = 2 * time.Minute
	// minColdActionCount is fewer actions than any cold build has. ExpectedDuration does not apply to a smaller step.
	minColdActionCount = 1000
	// maxPriorFactor bounds the estimate, as a multiple of the extrapolated time. Cache hits and
	// up-to-date actions finish far faster than ExpectedDuration assumes.
	maxPriorFactor = 2
)

// Meter estimates a step's remaining time from its action counts. It is safe for concurrent use.
type Meter struct {
	// ExpectedDuration is the planned duration of the step on this machine with an empty cache, or 0 if it is unknown.
	// Set it before the first call of a method.
	ExpectedDuration time.Duration

	mutex   sync.Mutex
	started time.Time
	total   int
	samples []sample // in time order, from the start of the window
}

type sample struct {
	time time.Time
	done int
}

// Record adds a count.
func (m *Meter) Record(now time.Time, done, total int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.samples) == 0 {
		m.started = now
	}
	m.total, m.samples = total, append(m.samples, sample{now, done})
}

// Status extrapolates the rate of work since the warm-up, and blends the result with ExpectedDuration.
func (m *Meter) Status(now time.Time) Status {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.samples) == 0 {
		return Status{}
	}
	last := m.samples[len(m.samples)-1]
	windowStart := m.started.Add(min(now.Sub(m.started)/2, maxWarmUp))
	for len(m.samples) > 1 && !m.samples[1].time.After(windowStart) && m.samples[1].done < last.done {
		m.samples = m.samples[1:]
	}
	status, first := Status{Done: last.done, Total: m.total}, m.samples[0]
	if window := now.Sub(first.time); window >= minWindow && last.done > first.done {
		status.Remaining = m.estimateRemaining(window, convertToWork(last.done)-convertToWork(first.done), convertToWork(m.total)-convertToWork(last.done))
	}
	return status
}

// estimateRemaining returns the weighted geometric mean of two estimates of remainingWork: one from the rate of
// observedWork in window, and the prior from ExpectedDuration. The rate's weight is the observed fraction of all work.
func (m *Meter) estimateRemaining(window time.Duration, observedWork, remainingWork float64) time.Duration {
	extrapolated := float64(window) * remainingWork / observedWork
	if m.ExpectedDuration <= 0 || m.total < minColdActionCount || remainingWork <= 0 {
		return time.Duration(extrapolated)
	}
	prior := float64(m.ExpectedDuration) * remainingWork / convertToWork(m.total)
	blended := prior * math.Pow(extrapolated/prior, observedWork/convertToWork(m.total))
	return time.Duration(min(blended, maxPriorFactor*extrapolated))
}

// convertToWork converts a count of finished actions to a quantity proportional to their duration. Cheap actions
// run first, so in a TensorFlow build the elapsed time grows with about the square of the count.
func convertToWork(actionCount int) float64 { return float64(actionCount) * float64(actionCount) }
