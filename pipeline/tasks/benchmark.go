package tasks

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/benchmark"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/product"
	"tfwheel/pipeline/runner"
)

// BenchmarkRequest lists wheels to compare with the first.
type BenchmarkRequest struct {
	Files       []string // each in the task input that is named by its index
	Python      spec.Python
	Interpreter string
	Constraints []string // for stock wheels
	PipIndex    compile.PipIndex
}

// Benchmark measures the run-time speed of wheels.
var Benchmark = runner.Step[BenchmarkRequest, benchmark.Report]{Name: "bench", Do: runBenchmark}

func runBenchmark(ctx context.Context, task runner.TaskEnvironment, request BenchmarkRequest) (benchmark.Report, error) {
	var wheels []string
	for index, file := range request.Files {
		wheels = append(wheels, filepath.Join(task.Inputs[strconv.Itoa(index)], file))
	}
	return benchmark.Run(ctx, wheels, benchmark.Options{
		Python: func(version string) (string, error) {
			path := request.Interpreter
			if version = cmp.Or(version, request.Python.Version); version != request.Python.Version {
				path = ""
			}
			found, err := product.FindInterpreter(ctx, path, version)
			return found.Executable, err
		},
		Bootstrap: request.Python.Bootstrap, Constraints: request.Constraints, WorkDir: task.Scratch,
		Pip: request.PipIndex.Resolve(task), Log: newConsoleLog(task, "bench"),
	})
}
