package examples

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/internal/fakerunner"
	"tfwheel/internal/testenv"
	"tfwheel/pipeline"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/plan"
)

// shell runs a pipeline's scripts in an empty directory, with real jq. Fakes replace the
// executables that would compile for hours.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T, env ...string) *shell {
	t.Helper()
	dir, jq := t.TempDir(), testenv.Must(testenv.InstallConda("jq", "jq"))(t)
	return &shell{t, dir, append([]string{"HOME=" + dir, "PATH=" + dir + "/bin:" + jq + "/bin:" + os.Getenv("PATH")}, env...)}
}

func (s *shell) writeFile(name, text string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		s.Fatal(err)
	}
}

// readFile returns "" for a file that was never written.
func (s *shell) readFile(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.dir, name))
	return strings.TrimSpace(string(text))
}

// installFake creates an executable that appends its arguments to the file "calls", and then runs script.
func (s *shell) installFake(name, script string) {
	s.writeFile("bin/"+name, "#!/bin/sh\necho \"$*\" >> calls\n"+script+"\n")
}

func (s *shell) runScript(script string) (output string, status int) {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (s *shell) mustRun(script string) string {
	s.Helper()
	output, status := s.runScript(script)
	if status != 0 {
		s.Fatalf("%s: exit status %d\n%s", script, status, output)
	}
	return output
}

func resolvePlan(t *testing.T, matrix, group string) plan.Summary {
	t.Helper()
	p := pipeline.Pipeline{Runner: fakerunner.Runner{}, Progress: io.Discard}
	return testenv.Must(p.Plan(t.Context(), options.Plan{Cells: options.Cells{Matrix: options.File(matrix), Group: group}}))(t)
}

// installFakePlanner creates a fake executable whose plan and plan-json print the real plan of matrix.
func (s *shell) installFakePlanner(executable, matrix string) plan.Summary {
	summary := resolvePlan(s.T, matrix, "")
	s.writeFile("expected-plan.json", string(testenv.Must(json.Marshal(summary))(s)))
	s.installFake(executable, `case "$*" in plan* | "call plan"*) cat expected-plan.json ;; esac`)
	return summary
}
