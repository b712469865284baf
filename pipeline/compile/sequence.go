package compile

import (
	"context"

	"tfwheel/pipeline/buildlog"
)

// sequence runs stages in order. After an error or a call of stop it skips all later stages.
type sequence struct {
	ctx     context.Context
	log     *buildlog.Log
	stopped bool
	err     error // a *stepError
}

// run returns the result of stage, which is logged as the step name. If the stage is skipped, it returns the zero value.
func run[T any](s *sequence, name string, stage func(context.Context) (T, error)) (result T) {
	if s.isActive() {
		s.err = RunStep(s.ctx, s.log, name, func(ctx context.Context) (err error) {
			result, err = stage(ctx)
			return err
		})
	}
	return result
}

// runIf is run for a stage that only some builds have.
func runIf[T any](s *sequence, applies bool, name string, stage func(context.Context) (T, error)) (result T) {
	if applies {
		return run(s, name, stage)
	}
	return result
}

func (s *sequence) isActive() bool { return s.err == nil && !s.stopped }

// stopIf ends the sequence without an error if it is active and condition returns true.
func (s *sequence) stopIf(condition func() bool) {
	s.stopped = s.stopped || s.err == nil && condition()
}

// stepError records the step in which an error occurred.
type stepError struct {
	step string
	error
}

func (e *stepError) Unwrap() error { return e.error }

// RunStep runs do as a step of log. A Recorder attributes the returned error to that step.
func RunStep(ctx context.Context, log *buildlog.Log, name string, do func(context.Context) error) error {
	err := context.Cause(ctx)
	if err == nil {
		err = log.RunStep(ctx, name, do)
	}
	if err != nil {
		return &stepError{name, err}
	}
	return nil
}
