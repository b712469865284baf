package probe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"tfwheel/pipeline/process"
)

// Session is a probe process on this machine's CPU that serves requests until it is closed.
type Session struct {
	requests  *os.File
	responses *bufio.Reader // after the process exits, its error is the reason
}

// StartSession starts the probe, and verifies the output of kernels. On success the caller must call Close.
func (i *Installation) StartSession(ctx context.Context, kernels []Kernel) (*Session, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	responses, stdout := io.Pipe()
	command := i.newCommand(Device{})
	command.Stdin, command.Log = stdin, stdout
	go func() {
		err := command.Run(ctx)
		_ = stdin.Close()
		if exit, ok := errors.AsType[*process.Error](err); ok {
			err = errors.New(Result{Stderr: exit.OutputTail, err: err}.DescribeExit())
		}
		stdout.CloseWithError(err)
	}()

	session := &Session{requests: requests, responses: bufio.NewReader(responses)}
	if err := session.verifyKernels(kernels); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

func (s *Session) verifyKernels(kernels []Kernel) error {
	if _, err := s.readResponse(KeyImport); err != nil {
		return err
	}
	for _, kernel := range kernels {
		response, err := s.sendRequest(kernel.Name, kernel)
		if err != nil {
			return err
		}
		if err := kernel.VerifyOutput(response); err != nil {
			return fmt.Errorf("%s: %w", kernel.Name, err)
		}
	}
	return nil
}

// MeasureKernel runs one of the session's kernels repeatedly for duration, and returns the seconds per call.
func (s *Session) MeasureKernel(name string, duration time.Duration) (float64, error) {
	response, err := s.sendRequest(name, map[string]any{"name": name, "seconds": duration.Seconds()})
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(response, 64)
}

func (s *Session) sendRequest(key string, request any) (string, error) {
	_ = json.NewEncoder(s.requests).Encode(request) // if the process has exited, readResponse returns the reason
	return s.readResponse(key)
}

func (s *Session) readResponse(expectedKey string) (string, error) {
	for {
		line, err := s.responses.ReadString('\n')
		if err != nil {
			return "", fmt.Errorf("%s: %w", expectedKey, err)
		}
		if key, value, ok := parseResponse(line); ok && key == expectedKey {
			return value, nil
		}
	}
}

// Close ends the probe's input, and waits until the process exits.
func (s *Session) Close() {
	_ = s.requests.Close()
	_, _ = io.Copy(io.Discard, s.responses)
}
