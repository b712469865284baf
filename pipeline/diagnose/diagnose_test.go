package diagnose

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
)

func TestExplainReadsOnlyTheLastStep(t *testing.T) {
	for _, step := range []string{"download", "canaries", "compile"} {
		log := "==> configure\nERROR: No space left on device\n==> " + step + "\n" + actionPrefix + "env: 'swig': No such file or directory\n"
		got := Explain(step, errors.New("bazel build: exit status 1"), strings.NewReader(log))
		expected := artifact.Failure{
			Step: step, Error: "env: 'swig': No such file or directory", Cause: "the executable swig is missing", Fix: "install it with --system-package",
		}
		if got != expected {
			t.Errorf("expected %s\ngot %s", expected, got)
		}
	}
}

func TestExplainReportsTheStepErrorAndItsCause(t *testing.T) {
	const guardLog = "==> check\nF a/guard.cc:7] The TensorFlow library was compiled to use AVX2 instructions\n"
	const outOfMemoryLog = actionPrefix + "gcc: fatal error: Killed signal terminated program cc1plus\n"
	failChecks := func(names ...string) error {
		var checks []artifact.Check
		for _, name := range names {
			checks = append(checks, artifact.Check{Name: name, Status: artifact.Failed, Detail: "crashed"})
		}
		return artifact.JoinFailedChecks(checks)
	}
	for _, c := range []struct {
		err                error
		log, expectedCause string
	}{
		{&fs.PathError{Op: "write", Path: "a", Err: syscall.ENOSPC}, "", "the disk is full"},
		{&fs.PathError{Op: "write", Path: "a", Err: syscall.EDQUOT}, "", "the disk is full"},
		{fmt.Errorf("install: %w", errcode.Errorf(errcode.BazelDownload, "no mirror")), "", "a download failed (Bazel)"},
		{errcode.Errorf(errcode.ChecksumMismatch, "11 is not 22"), "", "a downloaded file does not match its checksum"},
		{errcode.Errorf(errcode.BazelDownload, "%w", syscall.ENOSPC), "", "the disk is full"},
		{errcode.Errorf(errcode.DiskFull, "1 GiB is free"), outOfMemoryLog, "the disk is full"},
		{errcode.Errorf(errcode.EngineLost, "unexpected EOF"), outOfMemoryLog, "the Dagger engine stopped, or the connection to it was lost"},
		{errcode.Invalidf("--jobs is -1"), "", ""},
		{failChecks(artifact.CheckOldestCPU), "", "the wheel contains instructions above its CPU label"},
		{failChecks(artifact.CheckOldestCPU), guardLog, "the wheel contains instructions above its CPU label"},
		{failChecks(artifact.CheckImport, artifact.CheckOldestCPU), "", ""},
		{errors.New("patch: exit status 1\ncan't find file to patch at input line 3"), "", "a patch does not apply to this source"},
	} {
		if got := Explain("step", c.err, strings.NewReader(c.log)); got.Cause != c.expectedCause || got.Error != c.err.Error() {
			t.Errorf("%v: expected the cause %q, got %s", c.err, c.expectedCause, got)
		}
	}
}

func TestExplainDetectsATimeoutByItsCode(t *testing.T) {
	err := fmt.Errorf("bazel build: %w", errcode.Errorf(errcode.TimeLimit, "deadline"))
	if got := Explain("compile", err, strings.NewReader(actionPrefix+"a.cc:1:1: error: x\n")); !got.TimedOut || got.Error != timeLimitMessage {
		t.Errorf("got %+v", got)
	}
	if got := Explain("compile", errors.New(timeLimitMessage), strings.NewReader("")); got.TimedOut {
		t.Errorf("the text of an untyped error selected a timeout: %+v", got)
	}
}

func TestExplainFindsPipsCauseAfterItsFirstError(t *testing.T) {
	const output = "ERROR: Could not find a version that satisfies the requirement a\nERROR: No matching distribution found for a\n"
	if got := Explain("Python", errors.New("pip: exit status 1"), strings.NewReader(output)); !strings.Contains(got.Cause, "has no a ") {
		t.Errorf("got %s", got)
	}
}
