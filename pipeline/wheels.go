package pipeline

import (
	"context"
	"path/filepath"
	"strconv"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/benchmark"
	"tfwheel/pipeline/check"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/output"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/plan"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/schedule"
	"tfwheel/pipeline/tasks"
)

// CheckWheel checks any TensorFlow wheel against the claims of its label or of the user.
func (p Pipeline) CheckWheel(ctx context.Context, o options.Check) (output.Checks, error) {
	request, err := plan.ResolveCheck(ctx, p.Environment, o)
	if err != nil {
		return nil, err
	}
	if request.Level == spec.CheckStatic { // reading a file needs no runner
		inputs := map[string]string{tasks.InputFiles: filepath.Dir(string(o.Wheel))}
		return tasks.CheckWheel.Do(ctx, runner.TaskEnvironment{Inputs: inputs, Progress: p.Progress}, request)
	}
	runtime := schedule.Runtime{Distro: request.Distro, Level: request.Level, Downloads: o.Downloads, Inputs: map[string]string{tasks.InputFiles: string(o.Wheel)}}
	var task runner.Task
	if task, request.PipIndex, err = runtime.CreateTask(ctx, p.Runner); err != nil {
		return nil, err
	}
	checks, _, err := tasks.CheckWheel.Run(ctx, p.Runner, task, request)
	return check.RequireLevel(checks, request.Level), err
}

// Bench compares the run-time speed of wheels with that of the first.
func (p Pipeline) Bench(ctx context.Context, o options.Bench) (report benchmark.Report, err error) {
	request, distro, err := plan.ResolveBenchmark(ctx, p.Environment, o)
	if err != nil {
		return report, err
	}
	runtime := schedule.Runtime{Distro: distro, Level: spec.CheckSmoke, Downloads: o.Downloads, Inputs: map[string]string{}}
	for index, file := range o.Wheels {
		runtime.Inputs[strconv.Itoa(index)] = string(file)
	}
	var task runner.Task
	if task, request.PipIndex, err = runtime.CreateTask(ctx, p.Runner); err != nil {
		return report, err
	}
	if task.Image != nil {
		p.Printf("These times are from the machine that runs the Dagger engine.")
	}
	report, _, err = tasks.Benchmark.Run(ctx, p.Runner, task, request)
	return report, err
}

// Package turns an artifact into a wheelhouse and an RPM.
func (p Pipeline) Package(ctx context.Context, o options.Package) (summary packaging.Summary, err error) {
	resolved, err := plan.ResolvePackage(ctx, p.Environment, o)
	if err != nil {
		return summary, err
	}
	runtime := schedule.Runtime{
		Distro: resolved.Distro, Level: spec.CheckSmoke, Downloads: o.Downloads, Bundle: resolved.Bundle,
		Inputs: map[string]string{tasks.InputFiles: resolved.Artifact},
	}
	var task runner.Task
	if task, resolved.Request.PipIndex, err = runtime.CreateTask(ctx, p.Runner); err != nil {
		return summary, err
	}
	summary, files, err := tasks.Package.Run(ctx, p.Runner, task, resolved.Request)
	if err == nil {
		summary.Directory, err = p.Output.Write(ctx, summary.Directory, files, nil)
	}
	return summary, err
}
