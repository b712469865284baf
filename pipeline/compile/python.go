package compile

import (
	"context"
	"io"

	"tfwheel/pipeline/product"
	"tfwheel/pipeline/python"
	"tfwheel/pipeline/runner"
)

// PreparePython only adds the Python environment of request to the cache.
func PreparePython(ctx context.Context, task runner.TaskEnvironment, request Request) error {
	task.Progress = io.Discard
	env, recorder, err := openEnvironment(task, request)
	if err != nil {
		return err
	}
	defer env.cleanups.Run()
	return recorder.explainError(RunStep(ctx, env.log, "Python", func(ctx context.Context) error {
		_, err := preparePython(ctx, env)
		return err
	}))
}

func preparePython(ctx context.Context, env environment) (python.Env, error) {
	base, err := product.FindInterpreter(ctx, env.Tools.Python, env.Build.Python.Version)
	if err != nil {
		return python.Env{}, err
	}
	required := python.Spec{Base: base, Python: env.Build.Python, Distro: env.Build.Distro.Name, Index: env.Downloads.PipIndex.Resolve(env.task)}
	if env.Previous != nil {
		required.Pins = env.Previous.ListPins()
	}
	prepared, err := python.PrepareEnv(ctx, env.buildCache, required, env.log)
	if err != nil && required.Pins != nil && ctx.Err() == nil {
		env.log.Infof("warning: the Python packages of that build can no longer be installed; using current versions")
		required.Pins = nil
		return python.PrepareEnv(ctx, env.buildCache, required, env.log)
	}
	return prepared, err
}
