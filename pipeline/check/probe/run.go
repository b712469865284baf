package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"tfwheel/pipeline/process"
)

// The keys of the probe's responses, other than the names of kernels.
const (
	KeyStarted   = "started" // the Python version
	KeyImport    = "import"  // the TensorFlow version
	KeyCUDA      = "cuda"    // present for a CUDA build
	KeyGPU       = "gpu"     // the device name, which is empty if TensorFlow finds no GPU
	keyImporting = "importing"
)

// runTimeout is many times the run time of the largest TensorFlow under emulation.
const runTimeout = 30 * time.Minute

var errTimeout = fmt.Errorf("timed out after %v", runTimeout)

// Result is the output of one probe process.
type Result struct {
	Responses map[string]string
	Imports   []string // module names, in the order in which their imports started
	Stderr    string
	err       error
}

// RunKernels imports TensorFlow and runs kernels on device.
func (i *Installation) RunKernels(ctx context.Context, device Device, kernels []Kernel) Result {
	var requests bytes.Buffer
	for _, kernel := range kernels {
		_ = json.NewEncoder(&requests).Encode(kernel) // finite numbers and strings always encode
	}
	return runCommand(ctx, i.newCommand(device), &requests)
}

// ImportDependencies imports modules on device, with the import of TensorFlow blocked.
func (i *Installation) ImportDependencies(ctx context.Context, device Device, modules []string) Result {
	return runCommand(ctx, i.newCommand(device, "dependencies"), strings.NewReader(strings.Join(modules, "\n")))
}

func runCommand(ctx context.Context, command process.Command, stdin io.Reader) Result {
	ctx, cancel := context.WithTimeoutCause(ctx, runTimeout, errTimeout)
	defer cancel()
	var stderr strings.Builder
	command.Stdin, command.Log = stdin, &stderr
	stdout, err := command.Output(ctx)

	result := Result{Responses: map[string]string{}, Stderr: stderr.String(), err: err}
	for line := range strings.Lines(stdout) {
		if key, value, ok := parseResponse(line); ok && key == keyImporting {
			result.Imports = append(result.Imports, value)
		} else if ok {
			result.Responses[key] = value
		}
	}
	return result
}

// parseResponse splits a line of the form "tfwheel KEY: VALUE". Any other line is TensorFlow's output.
func parseResponse(line string) (key, value string, ok bool) {
	response, ok := strings.CutPrefix(line, "tfwheel ")
	key, value, _ = strings.Cut(response, ":")
	return key, strings.TrimSpace(value), ok
}

var (
	// guardMessage matches TensorFlow's CPU feature guard, which aborts before the wheel can raise SIGILL.
	guardMessage = regexp.MustCompile(`compiled to use (\S+) instructions, but`)
	// isaLevelMessage matches glibc's loader, for a library that was compiled for a higher x86-64 level.
	isaLevelMessage = regexp.MustCompile(`CPU does not support x86-64-v\d|CPU ISA level is lower than required`)
	exceptionLine   = regexp.MustCompile(`(?m)^[\w.]*(?:Error|Exception): .*$`)
)

// Signal returns the signal that terminated the probe, or 0.
func (r Result) Signal() syscall.Signal {
	if exit, ok := errors.AsType[*exec.ExitError](r.err); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return status.Signal()
		}
	}
	return 0
}

// IndicatesMissingFeature reports whether the probe terminated because the CPU does not support an instruction set.
func (r Result) IndicatesMissingFeature() bool {
	return r.Signal() == syscall.SIGILL || guardMessage.MatchString(r.Stderr) || isaLevelMessage.MatchString(r.Stderr)
}

// DescribeExit returns the reason for which the probe terminated.
func (r Result) DescribeExit() string {
	const unsupported = "the code requires instructions that this CPU does not support"
	switch guard := guardMessage.FindStringSubmatch(r.Stderr); {
	case r.Signal() == syscall.SIGILL:
		return unsupported + " (illegal instruction)"
	case r.Signal() == syscall.SIGABRT && guard != nil:
		return fmt.Sprintf("%s (TensorFlow's CPU feature guard reports %s)", unsupported, guard[1])
	case r.err == nil:
		return "Python exited without a result"
	case r.FindException() != "" && r.Signal() == 0:
		return r.FindException()
	}
	if exit, ok := errors.AsType[*process.Error](r.err); ok {
		return strings.TrimSpace(fmt.Sprintf("%v\n%s", exit.Err, exit.OutputTail))
	}
	return r.err.Error()
}

// FindException returns the last Python exception in Stderr, or "". It skips those in which TensorFlow
// repeats a traceback with installation advice.
func (r Result) FindException() string {
	for _, line := range slices.Backward(exceptionLine.FindAllString(r.Stderr, -1)) {
		if !strings.Contains(line, "Traceback") {
			return line
		}
	}
	return ""
}
