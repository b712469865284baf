package runner

import (
	"context"
	"encoding/json"
	"fmt"

	"tfwheel/pipeline/errcode"
)

// Handler is a Step with its types erased, so that it can cross into a container.
type Handler interface {
	fmt.Stringer
	Handle(ctx context.Context, env TaskEnvironment, request []byte) (reply []byte)
}

// Step is a function that any Runner can call. Request and Result must be serializable as JSON.
type Step[Request, Result any] struct {
	Name string
	Do   func(context.Context, TaskEnvironment, Request) (Result, error)
}

type reply[Result any] struct {
	Result Result
	Error  string       `json:",omitempty"`
	Code   errcode.Code `json:",omitempty"`
}

func (s Step[Request, Result]) String() string { return s.Name }

// Handle implements Handler. It is the receiving end of Run.
func (s Step[Request, Result]) Handle(ctx context.Context, env TaskEnvironment, data []byte) []byte {
	var request Request
	var response reply[Result]
	err := json.Unmarshal(data, &request)
	if err == nil {
		response.Result, err = s.Do(ctx, env, request)
	}
	if err != nil {
		response.Error, response.Code = err.Error(), errcode.Of(err)
	}
	data, _ = json.Marshal(response) // results are plain data
	return data
}

// Run runs the step on a runner, and returns its result and the files of TaskEnvironment.Output.
func (s Step[Request, Result]) Run(ctx context.Context, runner Runner, task Task, request Request) (result Result, files Directory, err error) {
	task.Step = s
	if task.Request, err = json.Marshal(request); err != nil {
		return result, nil, err
	}
	data, files, err := runner.Run(ctx, task)
	if err != nil || data == nil {
		return result, nil, err
	}
	result, err = DecodeReply[Result](data)
	return result, files, err
}

// DecodeReply returns the result and the error in the output of Handler.Handle. The error keeps its code.
func DecodeReply[Result any](data []byte) (Result, error) {
	var response reply[Result]
	err := json.Unmarshal(data, &response)
	if response.Error != "" {
		err = errcode.Errorf(response.Code, "%s", response.Error)
	}
	return response.Result, err
}
