// Package diagnose finds the error line in a build log, and its cause.
//
// The line comes from the structure of the log: parser.go splits it into Bazel's events, command.go
// removes the failed command, and messages.go and evidence.go select the line by its format. Only
// the cause comes from known messages, in causes.yaml.
package diagnose

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
)

const timeLimitMessage = "the time limit was reached"

// maxErrorBytes limits the length of a reported line.
const maxErrorBytes = 600

// Explain describes the failure of a step, from its error and the last step's part of the log.
func Explain(step string, err error, log io.Reader) artifact.Failure {
	typedCause := findTypedCause(err)
	switch errcode.Of(err) {
	case errcode.TimeLimit:
		return artifact.Failure{Step: step, Error: timeLimitMessage, Fix: "run it again with the same cache; finished work is kept", TimedOut: true}
	case errcode.DiskFull, errcode.EngineLost: // any error in the log is a consequence
		return artifact.Failure{Step: step, Error: err.Error(), Cause: typedCause.Cause, Fix: typedCause.Fix}
	}
	var parsed parsedLog
	_, _ = scanLines(log, parsed.parseLine) // err is reported even if the log is unreadable
	parsed.bodyIsOpen = false
	var errLines []logLine
	_, _ = scanLines(strings.NewReader(err.Error()), func(line logLine) {
		errLines = append(errLines, line)
		parsed.parseLine(line)
	})
	found := parsed.collectEvidence()
	found.related = append(found.related, errLines...)
	if errors.As(err, new(*artifact.CheckError)) {
		found.errorLine = logLine{} // the check has already extracted the error from the log
	}

	cause, _ := matchCause(found)
	if typedCause.ID != "" && !cause.Overrides {
		cause = typedCause
	}
	errorText := cmp.Or(abbreviateText(found.errorLine.text, maxErrorBytes), err.Error())
	return artifact.Failure{Step: step, Error: errorText, Cause: cause.Cause, Fix: cause.Fix}
}

// findTypedCause returns the cause that the type or the code of err selects, or the zero value.
func findTypedCause(err error) knownCause {
	// This is the first failed check, so a wheel that fails on every CPU is not attributed to its instructions.
	if failed, ok := errors.AsType[*artifact.CheckError](err); ok && failed.Check.Name == artifact.CheckOldestCPU {
		return findCause("wheel-instructions")
	}
	return findCause(string(errcode.Of(err)))
}
