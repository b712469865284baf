package tasks

import (
	"context"
	"errors"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/product"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/sysinfo"
)

// PackageRequest specifies how to package the artifact in InputFiles.
type PackageRequest struct {
	Layout       packaging.Layout
	Requirements packaging.Requirements
	Interpreter  string
	PipIndex     compile.PipIndex
}

// Package creates a wheelhouse and an RPM.
var Package = runner.Step[PackageRequest, packaging.Summary]{Name: "package", Do: createPackage}

func createPackage(ctx context.Context, task runner.TaskEnvironment, request PackageRequest) (packaging.Summary, error) {
	built, err := artifact.Open(task.Inputs[InputFiles])
	if err != nil {
		return packaging.Summary{}, err
	}
	base, err := product.FindInterpreter(ctx, request.Interpreter, built.Info.Build.Python.Version)
	if err != nil {
		return packaging.Summary{}, err
	}
	log := newConsoleLog(task, "package")
	summary, err := packaging.Create(ctx, packaging.Request{
		Artifact: built, Layout: request.Layout, Requirements: request.Requirements, Python: base.Executable,
		Pip: request.PipIndex.Resolve(task), MachineFlags: sysinfo.ReadCPUFlags(), WorkDir: task.Scratch, OutputDir: task.Output, Log: log,
	})
	if err != nil {
		return summary, errors.New(log.Redact(err.Error()))
	}
	return summary, nil
}
