package compile

import (
	"context"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/diagnose"
)

func compileTarget(ctx context.Context, t tree) error {
	_, err := runBazel(ctx, t, invocation{command: []string{"build"}, targets: []string{"//:target"}})
	return err
}

func TestFullDiskStopsAHangingBazel(t *testing.T) {
	fake, _ := createFakeTree(t, resolveHeadline(t), "exec sleep 600")
	fake.env.minFreeMiB = math.MaxInt
	server := exec.Command("sh", "-c", "while sleep 0.1; do :; done", "--output_base="+fake.workspace.outputBase())
	requireNoError(t, server.Start())
	defer server.Process.Kill() //nolint:errcheck // it has ended unless the test failed
	serverExit := make(chan struct{})
	go func() {
		defer close(serverExit)
		_ = server.Wait() // it ends by a signal
	}()
	writeFile(t, filepath.Join(fake.workspace.outputBase(), "server", "server.pid.txt"), strconv.Itoa(server.Process.Pid))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := compileTarget(ctx, fake)
	if err == nil || ctx.Err() != nil {
		t.Fatalf("error %v, timeout %v", err, ctx.Err())
	}
	if failure := diagnose.Explain("compile", err, strings.NewReader("")); !strings.Contains(failure.Error, string(fake.env.cache)) || failure.Cause != "the disk is full" {
		t.Errorf("failure: %+v", failure)
	}
	select {
	case <-serverExit:
	case <-ctx.Done():
		t.Error("the server is still running")
	}
}

func TestSecretVariablesReachOnlyBazel(t *testing.T) {
	fake, log := createFakeTree(t, resolveHeadline(t), `echo "value $API_TOKEN, length ${#API_TOKEN}"`)
	fake.env.task.Secrets = map[string]string{SecretEnvPrefix + "API_TOKEN": "hunter2"}
	fake.env.log = buildlog.New(log, io.Discard, "", false, fake.env.task.Secrets)
	requireNoError(t, compileTarget(t.Context(), fake))
	if !strings.Contains(log.String(), "value ***, length 7") {
		t.Errorf("log: %s", log)
	}
	if stored := fake.formatRC() + strings.Join(fake.createScriptCommand().Environ(), " "); strings.Contains(stored, "hunter2") {
		t.Errorf("the rc file or configure's environment contains the secret: %s", stored)
	}
}
