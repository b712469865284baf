// Package schedule runs the cells of a plan within one machine's cores and memory.
//
// Cells with the same toolchain form a lane and compile in turn, so no two compile the same action at
// once. Lanes run concurrently where the machine is large enough. A cell is checked while the next one
// compiles, which uses the cores that are idle while Bazel starts and links.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/tasks"
)

// prefetchDelay is longer than a run that finds every result in the cache.
const prefetchDelay = 3 * time.Second

var errFailFast = errors.New("another cell failed, and --fail-fast is set")

// Scheduler runs jobs.
type Scheduler struct {
	Runner   runner.Runner
	Progress io.Writer
	FailFast bool
	// OnFinish receives each artifact as soon as it is complete. It is called concurrently.
	OnFinish func(context.Context, Outcome) error
}

// Run returns the outcome of each job. A failed build is an Outcome, not an error.
func (s Scheduler) Run(ctx context.Context, jobs []Job) ([]Outcome, error) {
	lanes, concurrency := assignLanes(jobs), 1
	if len(lanes) > 1 {
		machine, err := tasks.MeasureMachine(ctx, s.Runner)
		if err != nil {
			return nil, err
		}
		concurrency = countConcurrentLanes(machine, jobs, len(lanes))
	}
	jobContext, cancelJobs := context.WithCancelCause(ctx)
	defer cancelJobs(nil)

	outcomes := make([]Outcome, len(jobs))
	var compiles, checks errgroup.Group
	compiles.SetLimit(concurrency)
	checks.SetLimit(concurrency + 1)
	var unfinishedLanes atomic.Int32
	unfinishedLanes.Store(int32(len(lanes)))
	for _, lane := range lanes {
		compiles.Go(func() error {
			defer unfinishedLanes.Add(-1)
			defer s.prefetchPythons(jobContext, jobs, lane)()
			for position, index := range lane {
				job, started := jobs[index], time.Now()
				job.Request = shareMachine(job.Request, min(concurrency, int(unfinishedLanes.Load())))
				job.Request.KeepServer = position+1 < len(lane) && jobs[lane[position+1]].Keys.Group == job.Keys.Group
				compiled := s.compile(jobContext, job)
				checks.Go(func() error {
					outcome := s.check(jobContext, job, compiled)
					outcome.Duration, outcome.Cancelled = time.Since(started), outcome.Info.Failure != nil && jobContext.Err() != nil
					outcomes[index] = outcome
					return s.finish(ctx, outcome, cancelJobs)
				})
			}
			return nil
		})
	}
	err := errors.Join(compiles.Wait(), checks.Wait())
	return outcomes, cmp.Or(context.Cause(ctx), err)
}

func shareMachine(request compile.Request, concurrentCount int) compile.Request {
	if request.ConcurrentCount = concurrentCount; request.Limits.Jobs > 0 {
		request.Limits.Jobs = max(1, request.Limits.Jobs/concurrentCount)
	}
	return request
}

func (s Scheduler) finish(ctx context.Context, outcome Outcome, cancelJobs context.CancelCauseFunc) error {
	if failure := outcome.Info.Failure; failure != nil && !failure.TimedOut && s.FailFast {
		cancelJobs(errFailFast)
	}
	if outcome.Cancelled || outcome.Files == nil {
		return nil
	}
	return s.OnFinish(context.WithoutCancel(ctx), outcome)
}

// prefetchPythons prepares the images and Pythons of a lane's later jobs during its first compile, so
// that their errors appear hours earlier. It returns the function that stops it.
func (s Scheduler) prefetchPythons(ctx context.Context, jobs []Job, indexes lane) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var prefetch sync.WaitGroup
	prefetch.Go(func() {
		select {
		case <-ctx.Done():
		case <-time.After(prefetchDelay):
		}
		prepared := map[string]bool{jobs[indexes[0]].Request.Build.Python.Version: true}
		for _, index := range indexes {
			job := jobs[index]
			build := job.Request.Build
			if ctx.Err() != nil || prepared[build.Python.Version] || job.Request.Limits.NoCache {
				continue
			}
			prepared[build.Python.Version] = true
			if _, _, err := tasks.PreparePython.Run(ctx, s.Runner, job.Compile, job.Request); err != nil && ctx.Err() == nil {
				fmt.Fprintf(s.Progress, "warning: %s is likely to fail when it starts: %v\n", build.Cell(), err)
			}
		}
	})
	return func() { cancel(); prefetch.Wait() }
}
