package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"tfwheel/pipeline/buildlog"
)

// timing is the duration of some work, in total and by step.
type timing struct {
	total time.Duration
	steps []step
	// Counts of Bazel's actions.
	actionsRun, actionsReused int
}

type step struct {
	name     string
	duration time.Duration
}

// getStepDuration returns the time spent in the named step.
func (t timing) getStepDuration(name string) time.Duration {
	if index := t.findStep(name); index >= 0 {
		return t.steps[index].duration
	}
	return 0
}

func (t timing) findStep(name string) int {
	return slices.IndexFunc(t.steps, func(s step) bool { return s.name == name })
}

func (t *timing) addStep(name string, duration time.Duration) {
	if t.findStep(name) < 0 {
		t.steps = append(t.steps, step{name: name})
	}
	t.steps[t.findStep(name)].duration += duration
}

func (t timing) String() string {
	var parts []string
	for _, s := range t.steps {
		if s.duration >= 50*time.Millisecond {
			parts = append(parts, fmt.Sprintf("%s %.1f", s.name, s.duration.Seconds()))
		}
	}
	parts = append(parts, fmt.Sprintf("actions run %d, reused %d", t.actionsRun, t.actionsReused))
	return fmt.Sprintf("%s (%s)", formatSeconds(t.total), strings.Join(parts, ", "))
}

func sumTimings(timings []timing) (all timing) {
	for _, t := range timings {
		all.total, all.actionsRun, all.actionsReused = all.total+t.total, all.actionsRun+t.actionsRun, all.actionsReused+t.actionsReused
		for _, s := range t.steps {
			all.addStep(s.name, s.duration)
		}
	}
	return all
}

func formatSeconds(duration time.Duration) string {
	if duration < 10*time.Second {
		return fmt.Sprintf("%.2f s", duration.Seconds())
	}
	return fmt.Sprintf("%.1f s", duration.Seconds())
}

func measureDuration(action func() error) (time.Duration, error) {
	started := time.Now()
	err := action()
	return time.Since(started), err
}

var stepLine = regexp.MustCompile(`^\[(\S+)\] ` + buildlog.StepPrefix + `(.+)`)

// stepTimer times tfwheel's steps from their log lines. A step ends when the next step of its cell starts.
type stepTimer struct {
	timing
	first, latest map[string]time.Time
	current       map[string]string
}

func newStepTimer() *stepTimer {
	return &stepTimer{first: map[string]time.Time{}, latest: map[string]time.Time{}, current: map[string]string{}}
}

func (timer *stepTimer) parseLine(line string) {
	if match := stepLine.FindStringSubmatch(line); match != nil {
		timer.startStep(match[1], match[2], time.Now())
	}
}

func (timer *stepTimer) startStep(cell, name string, now time.Time) {
	if _, running := timer.current[cell]; running {
		timer.addStep(timer.current[cell], now.Sub(timer.latest[cell]))
	} else {
		timer.first[cell] = now
	}
	timer.current[cell], timer.latest[cell] = name, now
}

// finishCell ends a cell's last step, given the total duration of the cell.
func (timer *stepTimer) finishCell(cell string, duration time.Duration) {
	if _, running := timer.current[cell]; running {
		timer.startStep(cell, "", timer.first[cell].Add(duration))
	}
}
