package examples

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
)

const (
	exampleMatrix = "examples/matrix.yaml"
	realWorkflow  = ".github/workflows/real-tensorflow.yml"
)

func TestLinters(t *testing.T) {
	s := newShell(t)
	// Installed as their comments describe, so that the call from one workflow to the other is checked too.
	for _, dir := range []string{".github/workflows", "examples/github"} {
		if err := os.CopyFS(filepath.Join(s.dir, ".github/workflows"), os.DirFS(getRepositoryPath(dir))); err != nil {
			t.Fatal(err)
		}
	}
	s.writeFile("submit.sh", readRepositoryFile(t, "examples/kubernetes/submit.sh"))
	s.env = append(s.env, "ACTIONLINT="+testenv.Must(testenv.InstallExecutable("actionlint"))(t), "SHELLCHECK="+testenv.Must(testenv.InstallExecutable("shellcheck"))(t))
	s.mustRun(`mkdir .git; "$ACTIONLINT" -shellcheck "$SHELLCHECK"; "$SHELLCHECK" submit.sh`)
}

func decodeYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// getStepScript returns the script of a GitHub workflow's step.
func getStepScript(t *testing.T, file, job, name string) string {
	t.Helper()
	type workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	for _, step := range decodeYAML[workflow](t, readRepositoryFile(t, file)).Jobs[job].Steps {
		if step.Name == name {
			return step.Run
		}
	}
	t.Fatalf("%s has no step %q in the job %s", file, name, job)
	return ""
}

func newGitHubShell(t *testing.T, env ...string) *shell {
	return newShell(t, append(env, "GITHUB_OUTPUT=output", "GITHUB_STEP_SUMMARY=summary")...)
}

// assertEveryCellOnce checks that jobs for these groups build the complete example matrix.
func assertEveryCellOnce(t *testing.T, groups []string) {
	t.Helper()
	listCells := func(group string) (names []string) {
		for _, cell := range resolvePlan(t, getRepositoryPath(exampleMatrix), group).Cells {
			names = append(names, cell.Build.Cell())
		}
		return names
	}
	var built []string
	for _, group := range groups {
		built = append(built, listCells(group)...)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(listCells(""))), slices.Sorted(slices.Values(built))); diff != "" {
		t.Error(diff)
	}
}

func TestGitHubDistributesGroups(t *testing.T) {
	s := newGitHubShell(t)
	s.installFakePlanner("tfwheel", getRepositoryPath(exampleMatrix))
	s.mustRun(getStepScript(t, "examples/github/wheels.yml", "plan", "Plan"))
	assertEveryCellOnce(t, decodeYAML[[]string](t, strings.TrimPrefix(s.readFile("output"), "groups=")))
}

func TestGitHubContinuesOnlyAfterTimeLimit(t *testing.T) {
	for _, c := range []struct {
		job              string
		status, expected int
		output           string
	}{
		{"first", 0, 0, ""}, {"first", 1, 1, ""}, {"first", 2, 2, ""},
		{"first", 75, 0, "unfinished=true"}, {"second", 75, 0, "unfinished=true"},
		{"last", 75, 75, "unfinished=true"}, {"last", 0, 0, ""},
	} {
		s := newGitHubShell(t, "GITHUB_JOB="+c.job)
		s.installFake("tfwheel", fmt.Sprintf("echo the table; exit %d", c.status))
		_, status := s.runScript(getStepScript(t, "examples/github/wheels-group.yml", c.job, "Build"))
		if status != c.expected || s.readFile("output") != c.output || !strings.Contains(s.readFile("summary"), "the table") {
			t.Errorf("%+v: got status %d, output %q and summary %q", c, status, s.readFile("output"), s.readFile("summary"))
		}
	}
}

func TestRealTensorFlowDistinguishesFailureFromTimeLimit(t *testing.T) {
	for _, c := range []struct {
		job             string
		minutes, exit   int // of each build
		calls, expected int
		output          string
	}{
		{"first", 100, 0, 2, 0, ""},
		{"first", 100, 1, 1, 1, ""},
		{"first", 300, 1, 1, 0, "unfinished=true"},
		{"third", 301, 0, 1, 0, "unfinished=true"}, // no time for the second Python
		{"last", 300, 1, 1, 1, "unfinished=true"},
	} {
		s := newGitHubShell(t, "GITHUB_JOB="+c.job, "DISTRO=fedora28", "PYTHONS=3.6 2.7", "COMPILE_MINUTES=300")
		// A function, since an executable cannot advance the shell's SECONDS.
		dagger := fmt.Sprintf("dagger() { echo \"$*\" >> calls; SECONDS=$((SECONDS + %d * 60)); return %d; }\n", c.minutes, c.exit)
		_, status := s.runScript(dagger + getStepScript(t, realWorkflow, c.job, "Build"))
		calls := s.readFile("calls")
		if status != c.expected || s.readFile("output") != c.output || strings.Count(calls, "\n")+1 != c.calls ||
			!strings.HasPrefix(calls, "call build-wheel --os fedora28 --python 3.6 ") {
			t.Errorf("%+v: got status %d and output %q after:\n%s", c, status, s.readFile("output"), calls)
		}
	}
}

func TestRealTensorFlowReportsTheReuse(t *testing.T) {
	s := newGitHubShell(t)
	for dir, info := range map[string]artifact.Info{
		"3.6/cell":    {Seconds: 7200, Wheel: &artifact.Wheel{File: "a.whl"}, Cache: artifact.ActionCounts{Run: 200}},
		"2.7/cell":    {Started: time.Now(), Seconds: 300, Wheel: &artifact.Wheel{File: "b.whl"}, Cache: artifact.ActionCounts{Run: 10, Reused: 190}},
		"failed/cell": {Wheel: &artifact.Wheel{File: "c.whl"}},
	} {
		s.writeFile("dist/"+dir+"/"+artifact.InfoJSON, string(testenv.Must(info.JSON())(t)))
	}
	s.mustRun(getStepScript(t, realWorkflow, "first", "Report the reuse"))
	if expected := "--:|\n| a.whl | 120 | 200 | 0 | 0% |\n| b.whl | 5 | 10 | 190 | 95% |\n\n"; !strings.Contains(s.readFile("summary"), expected) {
		t.Errorf("the summary is:\n%s", s.readFile("summary"))
	}
}

type gitlabJob struct {
	Script   []string
	Extends  string
	Parallel struct{ Matrix []map[string][]string }
	Retry    struct {
		ExitCodes int `yaml:"exit_codes"`
	}
}

func getGitLabJob(t *testing.T, pipeline, name string) (job gitlabJob) {
	t.Helper()
	node := decodeYAML[map[string]yaml.Node](t, pipeline)[name]
	if err := node.Decode(&job); err != nil || node.IsZero() {
		t.Fatalf("there is no job %s: %v", name, err)
	}
	return job
}

func TestGitLabDistributesGroups(t *testing.T) {
	s := newShell(t)
	s.installFakePlanner("tfwheel", getRepositoryPath(exampleMatrix))
	script := getGitLabJob(t, readRepositoryFile(t, "examples/gitlab/gitlab-ci.yml"), "plan").Script
	afterSetUp := slices.IndexFunc(script, func(line string) bool { return strings.HasPrefix(line, "bin/tfwheel") })
	s.mustRun(strings.Join(script[afterSetUp:], "\n"))
	build := getGitLabJob(t, s.readFile("groups.yml"), "build")
	getGitLabJob(t, readRepositoryFile(t, "examples/gitlab/wheels.yml"), build.Extends)
	assertEveryCellOnce(t, build.Parallel.Matrix[0]["GROUP"])
}

func TestGitLabRestoresCacheOnRetry(t *testing.T) {
	build := getGitLabJob(t, readRepositoryFile(t, "examples/gitlab/wheels.yml"), ".build")
	s := newShell(t, "XDG_CONFIG_HOME=config", "GROUP=g", "TIME_LIMIT=1h")
	s.installFake("tfwheel", `case "$1 $2" in "cache export") touch "$3" ;; build-matrix*) [ -f cache.tar.zst ] || exit 75 ;; esac`)
	for _, expected := range []int{build.Retry.ExitCodes, 0} {
		if output, status := s.runScript(strings.Join(build.Script, "\n")); status != expected {
			t.Fatalf("exit status %d, expected %d\n%s", status, expected, output)
		}
	}
	const attempt = "build-matrix --matrix matrix.yaml --group g --time-limit 1h\ncache export cache.tar.zst"
	if diff := cmp.Diff(attempt+"\ncache import cache.tar.zst\n"+attempt, s.readFile("calls")); diff != "" {
		t.Error(diff)
	}
	if !json.Valid([]byte(s.readFile("config/dagger/engine.json"))) {
		t.Error("engine.json is missing or invalid")
	}
}
