package schedule

import (
	"context"
	"maps"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/image"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/tasks"
)

// Runtime describes the environment of a task that runs finished wheels.
type Runtime struct {
	Distro    spec.Distro
	Level     spec.CheckLevel
	Downloads options.Downloads
	// Bundle, if set, provides the image and the Python packages.
	Bundle *bundle.Bundle
	// Inputs are paths on this machine, by the name of their task input.
	Inputs map[string]string
}

// CreateTask imports the inputs, and returns the task and the package index for its request.
func (r Runtime) CreateTask(ctx context.Context, taskRunner runner.Runner) (task runner.Task, index compile.PipIndex, err error) {
	if err := r.Downloads.Validate(); err != nil {
		return task, "", err
	}
	var runtime *runner.Image
	if taskRunner.Capabilities().Containers {
		if runtime, err = r.describeImage(); err != nil {
			return task, "", err
		}
	}
	if task, index, err = tasks.NewPipTask(ctx, taskRunner, r.Downloads); err != nil {
		return task, "", err
	}
	task.Image = runtime
	paths := maps.Clone(r.Inputs)
	if r.Bundle != nil && r.Downloads.PipIndex == "" {
		paths[compile.InputPackages] = r.Bundle.Dir
	}
	for name, path := range paths {
		files, err := taskRunner.Import(ctx, path)
		if err != nil {
			return task, "", err
		}
		task = task.WithInput(name, files)
	}
	return task, index, nil
}

func (r Runtime) describeImage() (*runner.Image, error) {
	if r.Bundle != nil {
		_, runtime := image.DescribeBundled(r.Bundle)
		return runtime, nil
	}
	if err := image.RequireSubscription(r.Distro, r.Downloads); err != nil {
		return nil, err
	}
	return image.DescribeRuntime(r.Distro, r.Level, r.Downloads)
}
