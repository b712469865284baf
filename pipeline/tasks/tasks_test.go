package tasks

import (
	"testing"

	"tfwheel/internal/fakerunner"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/runner"
)

func TestStepNamesAreUnique(t *testing.T) {
	names := map[string]bool{}
	for _, step := range All {
		if names[step.String()] {
			t.Errorf("two steps are named %q", step)
		}
		names[step.String()] = true
	}
}

func TestPipTaskTakesAURLOrADirectory(t *testing.T) {
	task, index, err := NewPipTask(t.Context(), fakerunner.Runner{}, options.Downloads{PipIndex: "https://index.example/simple", PipAuth: "me:p@ss"})
	if url := index.Resolve(runner.TaskEnvironment{Secrets: task.Secrets}).URL; err != nil || url != "https://me:p%40ss@index.example/simple" {
		t.Errorf("URL %q, error %v", url, err)
	}
	task, index, err = NewPipTask(t.Context(), fakerunner.Runner{}, options.Downloads{PipIndex: t.TempDir()})
	if err != nil || index != "" || task.Inputs[compile.InputPackages] == nil {
		t.Errorf("task %+v, index %q, error %v", task, index, err)
	}
	if _, _, err := NewPipTask(t.Context(), fakerunner.Runner{}, options.Downloads{PipIndex: "missing"}); errcode.Of(err) != errcode.InvalidRequest {
		t.Errorf("error for a missing directory: %v", err)
	}
}
