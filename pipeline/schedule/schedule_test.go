package schedule

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tfwheel/internal/fakerunner"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/sysinfo"
)

func createJob(python, lane, group string) Job {
	job := Job{Keys: compile.CacheKeys{Lane: lane, Group: group}}
	job.Request.Build.Python.Version, job.Request.Build.Recipe = python, spec.Recipe{MemoryMiB: 3072, MemoryPerJobMiB: 1024}
	return job
}

func newScheduler(t *testing.T, onRun func(context.Context, runner.Task) ([]byte, runner.Directory, error)) Scheduler {
	return Scheduler{
		Runner:   fakerunner.Runner{TempDirectory: t.TempDir, OnRun: onRun, OnPrepare: func(*runner.Image) error { return nil }},
		Progress: io.Discard, OnFinish: func(context.Context, Outcome) error { return nil },
	}
}

func TestLanesKeepGroupsAdjacent(t *testing.T) {
	jobs := []Job{createJob("", "gcc", "v2"), createJob("", "clang", "x"), createJob("", "gcc", "v3"), createJob("", "gcc", "v2")}
	if actual, expected := assignLanes(jobs), []lane{{0, 3, 2}, {1}}; !reflect.DeepEqual(actual, expected) {
		t.Errorf("lanes %v, expected %v", actual, expected)
	}
}

func TestConcurrencyFollowsCoresMemoryAndJobs(t *testing.T) {
	for _, c := range []struct{ cores, memoryMiB, jobLimit, expected int }{{16, 65536, 0, 3}, {8, 65536, 0, 2}, {16, 8192, 0, 1}, {16, 65536, 8, 2}} {
		job := createJob("", "", "")
		job.Request.Limits.Jobs = c.jobLimit
		if actual := countConcurrentLanes(sysinfo.Machine{Cores: c.cores, MemoryMiB: c.memoryMiB}, []Job{job}, 3); actual != c.expected {
			t.Errorf("%+v: %d lanes", c, actual)
		}
	}
}

func TestServerIsKeptOnlyWithinAGroup(t *testing.T) {
	var keepServer []bool
	step := runner.Step[compile.Request, compile.Result]{Do: func(_ context.Context, _ runner.TaskEnvironment, request compile.Request) (compile.Result, error) {
		keepServer = append(keepServer, request.KeepServer)
		return compile.Result{Final: true}, nil
	}}
	scheduler := newScheduler(t, func(ctx context.Context, task runner.Task) ([]byte, runner.Directory, error) {
		return step.Handle(ctx, runner.TaskEnvironment{}, task.Request), nil, nil
	})
	_, err := scheduler.Run(t.Context(), []Job{createJob("3.6", "gcc", "a"), createJob("3.6", "gcc", "b"), createJob("3.6", "gcc", "a")})
	if expected := []bool{true, false, false}; err != nil || !slices.Equal(keepServer, expected) {
		t.Errorf("KeepServer %v, expected %v; error %v", keepServer, expected, err)
	}
}

func TestLostEngineLeavesAFailedArtifact(t *testing.T) {
	scheduler := newScheduler(t, func(context.Context, runner.Task) ([]byte, runner.Directory, error) {
		return nil, nil, errcode.Errorf(errcode.EngineLost, "unexpected EOF")
	})
	outcomes, err := scheduler.Run(t.Context(), []Job{createJob("3.6", "gcc", "a")})
	if err != nil {
		t.Fatal(err)
	}
	if failure := outcomes[0].Info.Failure; failure.Step != "compile" || !strings.Contains(failure.Cause, "the Dagger engine stopped") {
		t.Errorf("failure: %+v", failure)
	}
	if log, err := outcomes[0].Files.ReadFile(t.Context(), artifact.LogFile); !strings.Contains(string(log), "unexpected EOF") {
		t.Errorf("log %q, error %v", log, err)
	}
}

func TestFailFastCancelsTheOtherJobs(t *testing.T) {
	var runCount atomic.Int32
	scheduler := newScheduler(t, func(ctx context.Context, _ runner.Task) ([]byte, runner.Directory, error) {
		if runCount.Add(1) > 1 {
			<-ctx.Done()
		}
		return nil, nil, errors.New("failed")
	})
	scheduler.FailFast = true
	outcomes, err := scheduler.Run(t.Context(), []Job{createJob("3.6", "gcc", "a"), createJob("3.6", "gcc", "b")})
	if err != nil || outcomes[0].Cancelled || !outcomes[1].Cancelled {
		t.Errorf("cancelled %t and %t, error %v", outcomes[0].Cancelled, outcomes[1].Cancelled, err)
	}
}

func TestExpiredDeadlineStartsNoTask(t *testing.T) {
	job := createJob("3.6", "gcc", "a")
	job.Request.Limits.Deadline = time.Now().Add(-time.Second)
	outcomes, err := newScheduler(t, nil).Run(t.Context(), []Job{job})
	if err != nil || !outcomes[0].Info.Failure.TimedOut {
		t.Errorf("failure %+v, error %v", outcomes[0].Info.Failure, err)
	}
}
