package buildlog

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFormatEstimate(t *testing.T) {
	for duration, expected := range map[time.Duration]string{
		time.Second: "5s", 42 * time.Second: "40s", 58 * time.Second: "1m", 12*time.Minute + 20*time.Second: "12m",
		59*time.Minute + 40*time.Second: "1h00m", 124 * time.Minute: "2h05m",
	} {
		if actual := FormatEstimate(duration); actual != expected {
			t.Errorf("%v: got %s, expected %s", duration, actual, expected)
		}
	}
}

func TestRunStepReportsStatus(t *testing.T) {
	for live, expectedCount := range map[bool]int{false: 2, true: 31} {
		synctest.Test(t, func(t *testing.T) {
			var console strings.Builder
			log := New(io.Discard, &console, "build", false, nil)
			log.Live = live
			_ = log.RunStep(t.Context(), "compile", func(context.Context) error {
				log.TrackStatus(func() Status { return Status{Done: 1204, Total: 3625, CacheHits: 1, Remaining: 48 * time.Minute} })
				time.Sleep(31500 * time.Millisecond)
				return nil
			})
			if !strings.Contains(console.String(), "[build] compile, 30s: 1,204 / 3,625 actions, 1 cache hit, about 48m left\n") {
				t.Errorf("the console has:\n%s", &console)
			}
			count := 0
			for text := range strings.SplitSeq(console.String(), "\n") {
				if line := ParseLine(text); line.Name == "build" && line.Done == 1204 && line.Total == 3625 {
					count++
				}
			}
			if count != expectedCount {
				t.Errorf("Live=%t: got %d status lines, expected %d", live, count, expectedCount)
			}
		})
	}
}
