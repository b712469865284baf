package buildlog

import (
	"testing"
	"time"
)

func TestMeterIgnoresTheInitialBurst(t *testing.T) {
	var meter Meter
	start := time.Now()
	meter.Record(start, 0, 3000)
	if status := meter.Status(start.Add(time.Minute)); status != (Status{Total: 3000}) {
		t.Errorf("before any action finished: %+v", status)
	}
	// 2,000 actions are up to date, and the next 500 take 9 minutes.
	meter.Record(start.Add(time.Minute), 2000, 3000)
	meter.Record(start.Add(10*time.Minute), 2500, 3000)
	if status := meter.Status(start.Add(10 * time.Minute)); status != (Status{Done: 2500, Total: 3000, Remaining: 11 * time.Minute}) {
		t.Errorf("got %+v", status)
	}
	if status := meter.Status(start.Add(20 * time.Minute)); status.Remaining <= 11*time.Minute {
		t.Errorf("during a long action, the estimate is still %v", status.Remaining)
	}
}

// replayCounts records one count for each interval, starting at time 0, and returns the estimate after each.
func replayCounts(expectedDuration, interval time.Duration, total int, counts ...int) (estimates []time.Duration) {
	meter := Meter{ExpectedDuration: expectedDuration}
	now := time.Now()
	for _, done := range counts {
		meter.Record(now, done, total)
		estimates = append(estimates, meter.Status(now).Remaining)
		now = now.Add(interval)
	}
	return estimates
}

const plannedDuration = 86*time.Minute + 30*time.Second // of TensorFlow 1.9.0 on 2 cores

func TestMeterEstimatesAResumedBuild(t *testing.T) {
	// These counts are from a real build, which ended 59 minutes after the first of them.
	const interval, actualDuration = 365 * time.Second, 59 * time.Minute
	counts := []int{2514, 2595, 2663, 2714, 2756, 2813, 2883, 2971, 3059, 3542}
	for index, estimate := range replayCounts(plannedDuration, interval, 3563, counts...)[1:] {
		actual := actualDuration - time.Duration(index+1)*interval
		if ratio := float64(estimate) / float64(actual); ratio < 0.25 || ratio > 2.8 {
			t.Errorf("at action %d the estimate is %v, and the actual time %v", counts[index+1], estimate, actual)
		}
	}
}

func TestMeterWeightsTheRateByTheObservedWork(t *testing.T) {
	// A quarter of the work took 16 times its planned 15 minutes, so the planned 45 minutes grow by 16^(1/4).
	estimate := replayCounts(time.Hour, 4*time.Hour, 2000, 0, 1000)[1]
	if estimate.Round(time.Second) != 90*time.Minute {
		t.Errorf("got %v, expected 1h30m", estimate)
	}
}

func TestMeterKeepsShortBuildsShort(t *testing.T) {
	for name, test := range map[string]struct {
		total, done int
		expected    time.Duration
	}{
		"cache hits":  {total: 3600, done: 1800, expected: 90 * time.Second},
		"few actions": {total: 200, done: 100, expected: 45 * time.Second},
		"finished":    {total: 3600, done: 3600},
	} {
		if estimate := replayCounts(plannedDuration, 15*time.Second, test.total, 0, test.done)[1]; estimate != test.expected {
			t.Errorf("%s: got %v, expected %v", name, estimate, test.expected)
		}
	}
}
