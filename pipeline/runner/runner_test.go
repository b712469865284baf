package runner

import (
	"context"
	"fmt"
	"testing"

	"tfwheel/pipeline/errcode"
)

// directRunner calls a task's handler in this process.
type directRunner struct{ Runner }

func (directRunner) Run(ctx context.Context, task Task) ([]byte, Directory, error) {
	return task.Step.Handle(ctx, TaskEnvironment{}, task.Request), nil, nil
}

func TestResultsAndErrorCodesCrossARunner(t *testing.T) {
	step := Step[int, int]{Name: "double", Do: func(_ context.Context, _ TaskEnvironment, value int) (int, error) {
		if value < 0 {
			return 0, fmt.Errorf("step: %w", errcode.Errorf(errcode.TimeLimit, "100%% late"))
		}
		return 2 * value, nil
	}}
	if result, _, err := step.Run(t.Context(), directRunner{}, Task{}, 21); result != 42 || err != nil {
		t.Errorf("result %d, error %v", result, err)
	}
	if _, _, err := step.Run(t.Context(), directRunner{}, Task{}, -1); errcode.Of(err) != errcode.TimeLimit || err.Error() != "step: 100% late" {
		t.Errorf("error %v with code %s", err, errcode.Of(err))
	}
}

func TestDerivedTasksShareNoMap(t *testing.T) {
	base := Task{}.WithInput("a", LocalDirectory("/a")).WithSecret("pip", "x")
	derived := base.WithInput("b", LocalDirectory("/b")).WithSecret("remote", "y").WithSecret("empty", "")
	if len(base.Inputs) != 1 || len(base.Secrets) != 1 || len(derived.Inputs) != 2 || len(derived.Secrets) != 2 {
		t.Errorf("base %+v, derived %+v", base, derived)
	}
}

func TestCleanupsRunOnceInReverseOrder(t *testing.T) {
	var cleanups Cleanups
	var order string
	cleanups.Add(func() { order += "a" })
	cleanups.Add(func() { order += "b" })
	cleanups.Run()
	cleanups.Run()
	if order != "ba" {
		t.Errorf("order %q", order)
	}
}
