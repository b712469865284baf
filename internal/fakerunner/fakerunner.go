// Package fakerunner is a container runner for tests. It starts no container.
package fakerunner

import (
	"context"

	"tfwheel/pipeline/runner"
)

// Runner is a runner.Runner. The zero value supports planning; a method whose function field is nil must not be called.
type Runner struct {
	runner.Runner
	TempDirectory func() string
	OnPrepare     func(image *runner.Image) error
	OnRun         func(ctx context.Context, task runner.Task) ([]byte, runner.Directory, error)
	OnCheckout    func(repo, ref string) (commit string, files runner.Directory, err error)
}

// Capabilities implements runner.Runner.
func (Runner) Capabilities() runner.Capabilities {
	return runner.Capabilities{Containers: true, SameMachine: true, UserPaths: true}
}

// CreateTempDirectory implements runner.Runner.
func (r Runner) CreateTempDirectory() (string, error) { return r.TempDirectory(), nil }

// Import implements runner.Runner.
func (Runner) Import(_ context.Context, path string) (runner.Directory, error) {
	return runner.LocalDirectory(path), nil
}

// Checkout implements runner.Runner.
func (r Runner) Checkout(_ context.Context, repo, ref string) (string, runner.Directory, error) {
	return r.OnCheckout(repo, ref)
}

// PrepareImage implements runner.Runner.
func (r Runner) PrepareImage(_ context.Context, image *runner.Image) error { return r.OnPrepare(image) }

// Run implements runner.Runner.
func (r Runner) Run(ctx context.Context, task runner.Task) ([]byte, runner.Directory, error) {
	return r.OnRun(ctx, task)
}
