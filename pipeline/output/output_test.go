package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/publish/publishtest"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/schedule"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertGlob(t *testing.T, pattern string, expectedCount int) {
	t.Helper()
	if paths, _ := filepath.Glob(pattern); len(paths) != expectedCount {
		t.Errorf("%s matches %q, expected %d paths", pattern, paths, expectedCount)
	}
}

func TestWriteKeepsUserFiles(t *testing.T) {
	built, err := artifact.Open(filepath.Dir(publishtest.Build{}.Write(t, t.TempDir())))
	requireNoError(t, err)
	t.Chdir(t.TempDir())
	for _, path := range []string{"dist/.incoming-x/notes.txt", "dist/failed", "dist/.incoming-1/" + stagingMarker} {
		requireNoError(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)))
	}
	write := func() string {
		path, err := Directory{Path: "dist", Progress: io.Discard}.Write(t.Context(), built.Info.Cell, runner.LocalDirectory(built.Dir), &built.Info)
		requireNoError(t, err)
		return path
	}
	write()
	path := write()
	assertGlob(t, "dist/.incoming-*/*", 1)
	assertGlob(t, "dist/.incoming-x/notes.txt", 1)
	assertGlob(t, "dist/failed", 1)
	assertGlob(t, "dist/.earlier", 0)

	requireNoError(t, os.WriteFile(filepath.Join(path, "notes.txt"), nil, 0o644))
	write()
	assertGlob(t, "dist/.earlier/*/notes.txt", 1)
	if report, err := ReadReport("dist"); err != nil || len(report.Outcomes) != 1 || report.Err() != nil {
		t.Errorf("report %v, error %v", report, err)
	}
}

func TestReportErrorCode(t *testing.T) {
	createOutcome := func(failure *artifact.Failure) schedule.Outcome {
		return schedule.Outcome{Result: compile.Result{Info: artifact.Info{Failure: failure}}}
	}
	succeeded, failed, timedOut := createOutcome(nil), createOutcome(&artifact.Failure{}), createOutcome(&artifact.Failure{TimedOut: true})
	if err := (Report{Outcomes: []schedule.Outcome{succeeded, timedOut}}).Err(); errcode.Of(err) != errcode.TimeLimit {
		t.Errorf("only a timeout: %v", err)
	}
	if err := (Report{Outcomes: []schedule.Outcome{succeeded, timedOut, failed}}).Err(); errcode.Of(err) != errcode.Failed || err.Error() != "2 of 3 builds failed" {
		t.Errorf("a timeout and a failure: %v", err)
	}
	if text := (Report{Outcomes: []schedule.Outcome{failed}}).String(); strings.Contains(text, artifact.LogFile) {
		t.Errorf("the report names a log that does not exist:\n%s", text)
	}
}
