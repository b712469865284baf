package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func newShellCommand(script string) Command { return Command{Args: []string{"/bin/sh", "-c", script}} }

func TestOutputSeparatesStdoutFromTheLog(t *testing.T) {
	var log strings.Builder
	command := newShellCommand(`cat; echo warning >&2`)
	command.Stdin, command.Log = strings.NewReader(" input\n"), &log
	if output, err := command.Output(t.Context()); err != nil || output != "input" || log.String() != "warning\n" {
		t.Errorf("output %q, log %q, error %v", output, &log, err)
	}
}

func TestEnvironmentIsExplicit(t *testing.T) {
	t.Setenv("UNRELATED", "leaked")
	t.Setenv("LD_LIBRARY_PATH", "/site/lib")
	command := newShellCommand(`echo "$UNRELATED,$LD_LIBRARY_PATH,$PATH,$NAME"`)
	command.Env = []string{"NAME=first", "NAME=last"}
	if output, err := command.Output(t.Context()); err != nil || output != ",/site/lib,"+SystemPath+",last" {
		t.Errorf("output %q, error %v", output, err)
	}
}

func TestErrorHasTheExitStatusAndTheLastLines(t *testing.T) {
	err := newShellCommand(`seq -f 'line %g' 5000; exit 3`).Run(t.Context())
	if exitError, ok := errors.AsType[*exec.ExitError](err); !ok || exitError.ExitCode() != 3 {
		t.Fatalf("got %v, expected exit status 3", err)
	}
	if text := err.Error(); !strings.HasPrefix(text, "sh: exit status 3\nline ") || !strings.HasSuffix(text, "\nline 5000") || len(text) > 5<<10 {
		t.Errorf("got %d bytes: %.100q", len(text), text)
	}
}

// cancelWriter cancels a command when it first writes output.
type cancelWriter func()

func (cancel cancelWriter) Write(data []byte) (int, error) {
	cancel()
	return len(data), nil
}

func TestCancellationKillsChildrenThatIgnoreSIGINT(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	cause := errors.New("time limit")
	// The background child inherits an ignored SIGINT, and the FIFO has no writer once it has exited.
	command := newShellCommand(`mkfifo fifo; exec 3<>fifo; trap '' INT; sleep 60 >/dev/null 2>&1 & trap - INT; echo started; wait`)
	var fifo *os.File
	command.Dir = t.TempDir()
	command.Log = cancelWriter(func() {
		fifo, _ = os.Open(filepath.Join(command.Dir, "fifo"))
		cancel(cause)
	})
	if err := command.Run(ctx); !errors.Is(err, cause) {
		t.Fatalf("got %v, expected the cause of the cancellation", err)
	}
	defer fifo.Close()
	readResult := make(chan error, 1)
	go func() {
		_, err := fifo.Read(make([]byte, 1))
		readResult <- err
	}()
	select {
	case err := <-readResult:
		if !errors.Is(err, io.EOF) {
			t.Errorf("reading the FIFO returned %v, expected EOF", err)
		}
	case <-time.After(20 * time.Second):
		t.Error("the child is still running")
	}
}

func TestFindExecutable(t *testing.T) {
	dataDir, binDir := t.TempDir(), t.TempDir()
	if err := errors.Join(os.WriteFile(dataDir+"/tool", nil, 0o644), os.WriteFile(binDir+"/tool", nil, 0o755)); err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string]string{"tool": binDir + "/tool", "/bin/sh": "/bin/sh", "sh": ""} {
		if actual, ok := FindExecutable(name, dataDir+":"+binDir); actual != expected || ok != (expected != "") {
			t.Errorf("FindExecutable(%q) = %q, %t; expected %q", name, actual, ok, expected)
		}
	}
}

func TestGetNetworkEnvDerivesCAVariables(t *testing.T) {
	t.Setenv("SSL_CERT_FILE", "/site/ca.pem")
	t.Setenv("GIT_SSL_CAINFO", "")
	t.Setenv("PIP_CERT", "/pip/ca.pem")
	command := newShellCommand(`echo "$GIT_SSL_CAINFO,$PIP_CERT"`)
	command.Env = GetNetworkEnv()
	if output, err := command.Output(t.Context()); err != nil || output != "/site/ca.pem,/pip/ca.pem" {
		t.Errorf("output %q, error %v", output, err)
	}
}

func TestQuoteRoundTripsThroughBash(t *testing.T) {
	words := []string{"--copt=-O2", "", "two words", "it's", `"$HOME"`, "`pwd`", "*", "~", "a;b", "line\nbreak", `back\slash`, "{a,b}", "#", "é"}
	output, err := Command{Args: []string{"bash", "-c", `printf '%s\0' ` + Quote(words...)}}.Output(t.Context())
	if actual := strings.Split(strings.TrimSuffix(output, "\x00"), "\x00"); err != nil || !slices.Equal(actual, words) {
		t.Errorf("Bash parsed %q, error %v", actual, err)
	}
	if actual := Quote("bazel", "--copt=-O2", "//a:b"); actual != "bazel --copt=-O2 //a:b" {
		t.Errorf("plain words were quoted: %s", actual)
	}
}
