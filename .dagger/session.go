package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	telemetry "github.com/dagger/otel-go"

	"dagger/tfwheel/internal/dagger"
	"tfwheel"
	"tfwheel/pipeline"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/output"
	"tfwheel/pipeline/plan"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/runner/engine"
)

// session is one call of a function.
type session struct {
	pipeline.Pipeline
	ctx       context.Context
	engine    *engine.Runner
	collector output.Collector
	// argumentErr is the first error of converting an argument.
	argumentErr error
}

// call assigns a function's arguments to its options, and runs its body.
func call[Options, Result any](ctx context.Context, body func(*session, Options) (Result, error), assign func(*session, *Options)) (result Result, err error) {
	s := &session{ctx: ctx, engine: engine.New(ctx, tfwheel.Source, nil)}
	defer s.engine.Close()
	s.Pipeline = pipeline.Pipeline{Output: &s.collector, OutputPath: "dist", Environment: plan.Environment{
		Version: tfwheel.Version(), Runner: s.engine, Progress: os.Stderr,
		Invocation: options.Invocation{Prefix: []string{"dagger", "call"}, BaseNamesOnly: true},
	}}

	var values Options
	assign(s, &values)
	if err = cmp.Or(s.argumentErr, options.RejectCredentials(&values)); err == nil {
		result, err = body(s, values)
	}
	if err != nil {
		err = errors.New(err.Error()) // Dagger would drop the text that wraps one of its own errors
	}
	return result, err
}

// getOutput returns the directories that the command wrote.
func (s *session) getOutput() (*dagger.Directory, error) {
	return s.convertDirectory(s.engine.MergeDirectories(s.ctx, s.collector.Directories))
}

func (s *session) convertDirectory(directory runner.Directory, err error) (*dagger.Directory, error) {
	if err != nil {
		return nil, err
	}
	return convertObject[*dagger.Directory](s.ctx, directory.(engine.Directory))
}

// convertObject converts an object of the pipeline's client to one of the module's generated client.
func convertObject[To dagger.Loadable[To], ID ~string](ctx context.Context, from interface {
	ID(context.Context) (ID, error)
},
) (To, error) {
	id, err := from.ID(ctx)
	return dagger.Ref[To](dag, dagger.ID(id)), err
}

// notifyUser prints text in the progress view, and again below it when the call ends.
func (s *session) notifyUser(text string) {
	fmt.Fprintln(io.MultiWriter(os.Stderr, telemetry.GlobalWriter(s.ctx, "")), text)
}
