package source

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/process"
)

// patchStatus is the result of applying a built-in patch.
type patchStatus int

const (
	patchApplied patchStatus = iota
	patchAlreadyApplied
	patchMismatched
)

// applyPatches applies the user's patches before the built-in ones, because they are written against
// the unpatched tree and may contain their own fix.
func applyPatches(ctx context.Context, build spec.Build, command process.Command, log *buildlog.Log) error {
	for _, patch := range build.UserPatches() {
		if err := runPatch(ctx, command, patch, "--batch", "--forward"); err != nil {
			return fmt.Errorf("the patch %s does not apply: %w", patch.Name, err)
		}
	}
	for _, patch := range build.BuiltInPatches() {
		switch status, err := applyBuiltInPatch(ctx, command, patch); {
		case err != nil:
			return fmt.Errorf("built-in patch %s: %w", patch.Name, err)
		case status == patchAlreadyApplied:
			log.Infof("skipping the built-in patch %s: the source already contains it", patch.Name)
		case status == patchMismatched:
			log.Infof("warning: skipping the built-in patch %s, which does not match the source; the build fails unless the source has its own fix for this: %s",
				patch.Name, patch.Reason)
		}
	}
	return nil
}

// applyBuiltInPatch applies either every hunk of patch in command.Dir, or none.
func applyBuiltInPatch(ctx context.Context, command process.Command, patch spec.Patch) (patchStatus, error) {
	// The reverse direction is tested first: a hunk that only adds lines would apply a second time.
	if applied, err := matchPatch(ctx, command, patch, "--reverse"); applied || err != nil {
		return patchAlreadyApplied, err
	}
	if matches, err := matchPatch(ctx, command, patch, "--forward"); !matches {
		return patchMismatched, err
	}
	return patchApplied, runPatch(ctx, command, patch, "--force", "--fuzz=0")
}

// matchPatch reports whether every hunk of patch applies in the given direction. It modifies no file.
func matchPatch(ctx context.Context, command process.Command, patch spec.Patch, direction string) (bool, error) {
	const hunkFailedExitCode = 1
	command.Log = nil
	err := runPatch(ctx, command, patch, "--force", "--fuzz=0", "--dry-run", direction)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == hunkFailedExitCode {
		return false, nil
	}
	return err == nil, err
}

// runPatch runs command, whose only argument is the patch executable, with patch on its standard input.
func runPatch(ctx context.Context, command process.Command, patch spec.Patch, flags ...string) error {
	command.Args = append([]string{command.Args[0], "-p1", "--no-backup-if-mismatch", "--reject-file=-"}, flags...)
	command.Stdin = strings.NewReader(patch.Diff)
	return command.Run(ctx)
}
