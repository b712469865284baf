package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	telemetry "github.com/dagger/otel-go"

	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/runner"
)

// taskMessage is a task serialized for the transfer into a container.
type taskMessage struct {
	Step        string
	Request     json.RawMessage
	Environment runner.TaskEnvironment
	Interactive bool
	Nonce       string
}

// Serve is the receiving end of Run: inside a container, it runs the task that was mounted there.
func Serve(ctx context.Context, steps []runner.Handler) error {
	var message taskMessage
	text, err := os.ReadFile(taskPath)
	if err != nil {
		return fmt.Errorf("`tfwheel step` is only for use by the Dagger runner: %w", err)
	}
	if err := json.Unmarshal(text, &message); err != nil {
		return err
	}
	index := slices.IndexFunc(steps, func(step runner.Handler) bool { return step.String() == message.Step })
	if index < 0 {
		return fmt.Errorf("there is no step %q", message.Step)
	}

	var cleanups runner.Cleanups
	defer cleanups.Run()
	env := message.Environment
	env.Progress, env.Defer, env.Secrets = os.Stderr, cleanups.Add, map[string]string{}
	secrets, _ := os.ReadDir(secretsPath)
	for _, entry := range secrets {
		value, err := os.ReadFile(filepath.Join(secretsPath, entry.Name()))
		if err != nil {
			return err
		}
		env.Secrets[entry.Name()] = string(value)
	}
	// A task with no image has no /tmp.
	if err := errors.Join(os.MkdirAll(env.Scratch, 0o755), os.MkdirAll(env.Output, 0o755), os.Setenv("TMPDIR", env.Scratch)); err != nil {
		return err
	}
	defer fsutil.RemoveAll(env.Scratch)

	// Steps then appear in the progress view as they start.
	ctx = telemetry.InitEmbedded(ctx, nil)
	defer telemetry.Close()
	reply := steps[index].Handle(ctx, env, message.Request)
	if message.Interactive {
		_, err := runner.DecodeReply[any](reply)
		return err
	}
	return os.WriteFile(replyPath, reply, 0o644)
}
