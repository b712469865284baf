package engine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dagger.io/dagger/engineconn"

	"tfwheel/pipeline/errcode"
)

// createFakeCLI puts a dagger on PATH that records its arguments and environment, and then fails.
func createFakeCLI(t *testing.T) (recordPath string) {
	directory := t.TempDir()
	recordPath = filepath.Join(directory, "record")
	script := "#!/bin/sh\necho \"$* keep=$" + keepEnginesSetting + "\" >" + recordPath + "\nexit 1\n"
	if err := os.WriteFile(filepath.Join(directory, "dagger"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", directory)
	t.Setenv(keepEnginesSetting, "0")
	for _, name := range []string{cliVariable, "DAGGER_SESSION_PORT"} {
		t.Setenv(name, "") // restores the variable after the test
		_ = os.Unsetenv(name)
	}
	return recordPath
}

func TestSessionUsesTheInstalledCLIAndKeepsOtherEngines(t *testing.T) {
	recordPath := createFakeCLI(t)
	r := New(t.Context(), nil, &Console{Writer: io.Discard})
	if _, err := os.Stat(recordPath); err == nil {
		t.Error("New started a session")
	}
	if _, err := r.GetArchitecture(t.Context()); !strings.Contains(fmt.Sprint(err), "--runner host") {
		t.Errorf("error: %v", err)
	}
	record, _ := os.ReadFile(recordPath)
	for _, expected := range []string{"session ", "--version v" + engineconn.CLIVersion, "keep=1"} {
		if !strings.Contains(string(record), expected) {
			t.Errorf("the CLI was started with %q, without %q", record, expected)
		}
	}
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}

func TestLostConnectionHasItsCode(t *testing.T) {
	for text, expected := range map[string]errcode.Code{
		`returned error 502: {"errors":[{"message":"http do: Post \"http://dagger/query\": unexpected EOF"}]}`: errcode.EngineLost,
		"manifest unknown": errcode.Failed,
	} {
		if actual := errcode.Of(convertError(errors.New(text))); actual != expected {
			t.Errorf("%s: code %s, expected %s", text, actual, expected)
		}
	}
}

func TestConsoleShowsOnlyTaskLines(t *testing.T) {
	var output strings.Builder
	fmt.Fprint((&Console{Writer: &output}).filterLog(), "25  : Container.withExec DONE [0.1s]\n26  : [2.1s] | [tf1.9] ==> compile\n")
	if expected := "[tf1.9] ==> compile\n"; output.String() != expected {
		t.Errorf("output %q, expected %q", &output, expected)
	}
}
