package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/process"
)

// invocation is one Bazel command. All flags that affect its result are in the rc files.
type invocation struct {
	command, targets []string
	// onLine receives each message. It may be nil.
	onLine func(string)
	// expectedDuration is the duration with empty caches, or 0 if that is unknown.
	expectedDuration time.Duration
}

// actionSummary counts the actions of Bazel commands.
type actionSummary struct {
	bazel.Summary
	progressTotal int // the last total of the progress display
}

func (s actionSummary) add(other actionSummary) actionSummary {
	return actionSummary{bazel.Summary{Run: s.Run + other.Run, Cached: s.Cached + other.Cached}, s.progressTotal + other.progressTotal}
}

// analyze downloads everything that targets need, and compiles nothing. Without --keep_going, a failed
// download interrupts an old Bazel's compiler probes, and the next command inherits their wrong results.
func analyze(ctx context.Context, t tree, targets []string, onLine func(string)) error {
	_, err := runBazel(ctx, t, invocation{command: []string{"build", "--nobuild", "--keep_going"}, targets: targets, onLine: onLine})
	return err
}

// runBazel runs call, and reports its progress.
func runBazel(ctx context.Context, t tree, call invocation) (summary actionSummary, err error) {
	caches, err := openActionCaches(ctx, t)
	if err != nil {
		return summary, err
	}
	defer caches.close()

	log, meter := t.env.log, buildlog.Meter{ExpectedDuration: call.expectedDuration}
	log.TrackStatus(func() buildlog.Status {
		status := meter.Status(time.Now())
		status.CacheHits = caches.countHits()
		return status
	})
	defer log.TrackStatus(nil)
	log.WatchLines(func(line string) {
		if call.onLine != nil {
			call.onLine(line)
		}
		if parsed, ok := bazel.ParseSummary(line); ok {
			summary.Summary = parsed
		}
	})
	defer log.WatchLines(nil)

	eventsPath := filepath.Join(t.env.scratch, "events.json")
	console := &bazel.Console{Messages: log, OnProgress: func(done, total int) { meter.Record(time.Now(), done, total) }}
	command := t.createCommand(slices.Concat(
		[]string{t.tools.bazel.path}, call.command, bazel.ConsoleFlags, listEventFlags(t.env.Build.Bazel, eventsPath), caches.flags, []string{"--"}, call.targets,
	)...)
	command.Log, command.Env = console, append(t.getSecretEnv(), command.Env...)
	err = runWhileDiskHasSpace(ctx, t, command.Run)
	console.Flush()

	summary.progressTotal = meter.Status(time.Now()).Total
	if events, err := os.Open(eventsPath); err == nil {
		defer os.Remove(eventsPath)
		defer events.Close()
		if structured, ok := bazel.ReadSummary(events); ok {
			summary.Summary = structured
		}
	}
	if exit, ok := errors.AsType[*process.Error](err); ok {
		err = fmt.Errorf("bazel %s: %w", call.command[0], exit.Err) // its output is in the log
	}
	return summary, err
}

// listEventFlags write the Build Event Protocol to path, in releases whose events count cache hits.
func listEventFlags(release spec.Bazel, path string) []string {
	if release.BuildEventsFlag == "" {
		return nil
	}
	// Path conversion would upload the files that events name to the remote cache.
	return []string{release.BuildEventsFlag + path, "--nobuild_event_json_file_path_conversion"}
}
