package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"tfwheel/pipeline/process"
	"tfwheel/pipeline/runner"
)

// OpenShell runs bash in the configured tree. The workspace stays locked until it exits.
func OpenShell(ctx context.Context, task runner.TaskEnvironment, request Request) error {
	env, _, err := openEnvironment(task, request)
	if err != nil {
		return err
	}
	defer env.cleanups.Run()
	results, err := runStages(ctx, env, exits{afterConfigure: true})
	if err != nil {
		return err
	}
	t := results.tree
	caches, err := openActionCaches(ctx, t)
	if err != nil {
		return err
	}
	defer caches.close()
	if err := errors.Join(t.writeGeneratedRC(caches.flags...), markUnverified(t)); err != nil {
		return err
	}

	fmt.Fprintf(task.Progress, "\nThis tree is configured. Compile it with:\n  bazel build %s\nThe next build resets it, so save your edits as a file for --patch.\n\n", request.Build.Recipe.Target)
	command := t.createScriptCommand(t.findExecutable("bash"), "--norc")
	command.Env = append(t.getSecretEnv(), command.Env...)
	// Not command.Run: a shell must stay in the terminal's process group, and handles Ctrl-C itself.
	shell := exec.Command(command.Args[0], command.Args[1:]...)
	shell.Dir, shell.Env = command.Dir, append(command.Environ(), append(process.InheritEnv("TERM"), `PS1=tfwheel:\W\$ `, "HISTFILE=")...)
	shell.Stdin, shell.Stdout, shell.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := shell.Run(); !errors.As(err, new(*exec.ExitError)) { // the status is that of the user's last command
		return err
	}
	return nil
}
