// Package errcode classifies errors with a stable code. The code crosses the runner boundary, selects
// the exit status, and identifies the cause of a failure without matching the error's text.
package errcode

import (
	"errors"
	"fmt"
)

// Code identifies a class of errors. Where diagnose has a cause for a class, its ID is the Code.
type Code string

// The error classes.
const (
	Failed           Code = "failed" // any error without a more specific code
	InvalidRequest   Code = "invalid-request"
	TimeLimit        Code = "time-limit"
	Interrupted      Code = "interrupted"
	DiskFull         Code = "disk-full"
	EngineLost       Code = "engine-lost"
	ChecksumMismatch Code = "checksum-mismatch"
	BazelDownload    Code = "bazel-download"
)

// ExitStatus returns the exit status of a command that fails with c.
func (c Code) ExitStatus() int {
	switch c {
	case InvalidRequest:
		return 2
	case TimeLimit:
		return 75 // EX_TEMPFAIL
	case Interrupted:
		return 130
	}
	return 1
}

// Coder is an error that has a Code.
type Coder interface {
	error
	Code() Code
}

// Of returns the code of the outermost Coder in err's tree, or Failed.
func Of(err error) Code {
	if coder, ok := errors.AsType[Coder](err); ok {
		return coder.Code()
	}
	return Failed
}

// Errorf is fmt.Errorf for an error with code.
func Errorf(code Code, format string, args ...any) error {
	return &codedError{code, fmt.Errorf(format, args...)}
}

// Invalidf is Errorf for a request that is rejected before any work starts.
func Invalidf(format string, args ...any) error { return Errorf(InvalidRequest, format, args...) }

type codedError struct {
	code Code
	error
}

func (e *codedError) Code() Code    { return e.code }
func (e *codedError) Unwrap() error { return e.error }
