package engine

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"dagger.io/dagger"

	"tfwheel/pipeline/errcode"
)

const maxOutputLines = 20

// transportFailure matches the error of Dagger's client for a request that did not reach the engine. It has no type.
var transportFailure = regexp.MustCompile(`Post \\?"http://dagger/query`)

// convertError gives a lost connection its code, and appends the last output of a failed command.
func convertError(err error) error {
	if failed, ok := errors.AsType[*dagger.ExecError](err); ok {
		lines := strings.Split(strings.TrimSpace(failed.Stdout+"\n"+failed.Stderr), "\n")
		return fmt.Errorf("%s\n%s", err.Error(), strings.Join(lines[max(0, len(lines)-maxOutputLines):], "\n"))
	}
	if err != nil && transportFailure.MatchString(err.Error()) {
		return errcode.Errorf(errcode.EngineLost, "%w", err)
	}
	return err
}
