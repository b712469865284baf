// Package process runs executables without a shell and with an explicit environment, and terminates
// their children on cancellation.
package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// SystemPath is the PATH of a command that sets none.
const SystemPath = "/usr/local/bin:/usr/bin:/bin"

// shutdownTimeout is the time between SIGINT and SIGKILL for a cancelled command.
const shutdownTimeout = 10 * time.Second

// Command is one invocation of an executable.
type Command struct {
	Args []string // the executable, then its arguments
	Dir  string
	// Env is the entire environment except for PATH=SystemPath and the inherited LD_LIBRARY_PATH, which a
	// site's own compiler or Python needs to start. A later entry overrides an earlier one.
	Env   []string
	Stdin io.Reader
	// Log receives stdout and stderr. With Output it receives only stderr.
	Log io.Writer
}

// Error is the error of a failed command. It wraps the *exec.ExitError, if the command started.
type Error struct {
	Executable string
	OutputTail string // the last lines of its output
	Err        error
}

func (e *Error) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", e.Executable, e.Err, e.OutputTail))
}

func (e *Error) Unwrap() error { return e.Err }

// Run runs the command and waits for it to exit.
func (c Command) Run(ctx context.Context) error { return c.run(ctx, nil) }

// Output returns the command's stdout without surrounding whitespace, even when it fails.
func (c Command) Output(ctx context.Context) (string, error) {
	var stdout bytes.Buffer
	err := c.run(ctx, &stdout)
	return strings.TrimSpace(stdout.String()), err
}

func (c Command) run(ctx context.Context, stdout io.Writer) error {
	var outputTail tailBuffer
	var log io.Writer = &outputTail
	if c.Log != nil {
		log = io.MultiWriter(&outputTail, c.Log)
	}
	if stdout == nil {
		stdout = log
	}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.Environ()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, stdout, log
	cmd.SysProcAttr = newProcessGroupAttr()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = shutdownTimeout

	err := cmd.Run()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // for the children that ignored SIGINT
		}
		return context.Cause(ctx)
	}
	return &Error{Executable: filepath.Base(c.Args[0]), OutputTail: outputTail.String(), Err: err}
}

// Environ returns the command's complete environment.
func (c Command) Environ() []string {
	return append(append(InheritEnv("LD_LIBRARY_PATH"), "PATH="+SystemPath), c.Env...)
}

// FindExecutable looks name up in searchPath instead of this process's PATH.
func FindExecutable(name, searchPath string) (executable string, ok bool) {
	dirs := filepath.SplitList(searchPath)
	if filepath.IsAbs(name) {
		dirs = []string{"/"}
	}
	for _, dir := range dirs {
		if executable, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return executable, true
		}
	}
	return "", false
}

// InheritEnv returns those of the named variables that are set, as NAME=VALUE.
func InheritEnv(names ...string) []string {
	var env []string
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// GetNetworkEnv returns the proxy and certificate settings that a command needs in order to download.
func GetNetworkEnv() (env []string) {
	// Each tool has its own name for a site's CA.
	caVariables := []string{"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT"}
	if file := os.Getenv("SSL_CERT_FILE"); file != "" {
		for _, name := range caVariables {
			env = append(env, name+"="+file)
		}
	}
	return append(env, InheritEnv(append(caVariables,
		"SSL_CERT_FILE", "SSL_CERT_DIR", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
	)...)...)
}

// tailBuffer retains the last lines written to it.
type tailBuffer struct{ data []byte }

func (t *tailBuffer) Write(data []byte) (int, error) {
	const maxBytes = 4 << 10
	t.data = append(t.data, data...)
	if excess := len(t.data) - maxBytes; excess > 0 {
		t.data = t.data[excess+1+bytes.IndexByte(t.data[excess:], '\n'):]
	}
	return len(data), nil
}

func (t *tailBuffer) String() string { return strings.TrimSpace(string(t.data)) }
