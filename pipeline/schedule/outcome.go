package schedule

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/diagnose"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/tasks"
)

// Outcome is the result of one job.
type Outcome struct {
	compile.Result
	Files    runner.Directory // the artifact; nil only if not even a failed artifact could be written
	Duration time.Duration
	// Cancelled jobs were stopped from outside, so their failure is unrelated to their Build.
	Cancelled bool
}

// RelativePath returns the artifact's directory within the output directory.
func (o Outcome) RelativePath() string {
	if o.Info.Err() != nil {
		return filepath.Join(artifact.FailedDir, o.Info.Cell)
	}
	return o.Info.Cell
}

func (s Scheduler) compile(ctx context.Context, job Job) Outcome {
	previous := Outcome{Result: compile.Result{Info: job.Request.NewInfo()}}
	if deadline := job.Request.Limits.Deadline; !deadline.IsZero() && time.Now().After(deadline) {
		return s.recordFailure(ctx, previous, tasks.Compile.Name, cmp.Or(context.Cause(ctx), compile.ErrTimeLimit))
	}
	// The image of the check is prepared too, so that it cannot fail after the compile.
	for _, image := range []*runner.Image{job.Compile.Image, job.Check.Image} {
		if ctx.Err() != nil {
			break
		}
		if err := s.Runner.PrepareImage(ctx, image); err != nil {
			return s.recordFailure(ctx, previous, "image", err)
		}
	}
	return s.runStep(ctx, tasks.Compile, job.Compile, job.Request, previous)
}

func (s Scheduler) check(ctx context.Context, job Job, compiled Outcome) Outcome {
	if compiled.Final {
		return compiled
	}
	checked := s.runStep(ctx, tasks.Verify, job.Check.WithInput(tasks.InputFiles, compiled.Files), job.Request, compiled)
	checked.Actions, checked.Changes = compiled.Actions, compiled.Changes
	return checked
}

func (s Scheduler) runStep(ctx context.Context, step runner.Step[compile.Request, compile.Result], task runner.Task, request compile.Request, previous Outcome) (outcome Outcome) {
	err := context.Cause(ctx)
	if err == nil {
		outcome.Result, outcome.Files, err = step.Run(ctx, s.Runner, task, request)
	}
	if err != nil {
		return s.recordFailure(ctx, previous, step.Name, err)
	}
	return outcome
}

// recordFailure creates the failed artifact for an error that no task could record, from the previous outcome.
func (s Scheduler) recordFailure(ctx context.Context, previous Outcome, step string, failure error) Outcome {
	outcome := Outcome{Result: compile.Result{Info: previous.Info, Final: true}}
	outcome.Info.Failure = new(diagnose.Explain(step, failure, strings.NewReader("")))
	if ctx.Err() == nil {
		outcome.Files, _ = s.writeFailure(ctx, previous.Files, outcome.Info, failure) // the report still has the failure
	}
	return outcome
}

// writeFailure uses a local directory, because the engine may be what failed.
func (s Scheduler) writeFailure(ctx context.Context, previousFiles runner.Directory, info artifact.Info, failure error) (runner.Directory, error) {
	directory, err := s.Runner.CreateTempDirectory()
	if err == nil && previousFiles != nil {
		err = previousFiles.Export(ctx, directory)
	}
	if err != nil {
		return nil, err
	}
	logPath := filepath.Join(directory, artifact.LogFile)
	log, _ := os.ReadFile(logPath)
	if err := errors.Join(os.WriteFile(logPath, append(log, failure.Error()+"\n"...), 0o644), artifact.Finalize(directory, info)); err != nil {
		return nil, err
	}
	return runner.LocalDirectory(directory), nil
}
