package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/pipeline/process"
	"tfwheel/pipeline/runner"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTaskOutputLastsUntilClose(t *testing.T) {
	cacheDirectory := filepath.Join(t.TempDir(), "cache")
	r := New(cacheDirectory, io.Discard, false)
	if _, err := os.Stat(cacheDirectory); err == nil {
		t.Error("New created the cache")
	}
	var scratch string
	var wasDeferredCalled bool
	step := runner.Step[string, bool]{Do: func(_ context.Context, env runner.TaskEnvironment, text string) (bool, error) {
		scratch = env.Scratch
		env.Defer(func() { wasDeferredCalled = true })
		return true, os.WriteFile(filepath.Join(env.Output, "file"), []byte(text), 0o644)
	}}
	_, files, err := step.Run(t.Context(), r, runner.Task{}, "content")
	requireNoError(t, err)
	if _, err := os.Stat(scratch); err == nil || wasDeferredCalled {
		t.Errorf("after the task: scratch directory exists %t, deferred function called %t", err == nil, wasDeferredCalled)
	}
	if content, err := files.ReadFile(t.Context(), "file"); string(content) != "content" {
		t.Errorf("content %q, error %v", content, err)
	}
	requireNoError(t, r.Close())
	if _, err := files.ReadFile(t.Context(), "file"); err == nil || !wasDeferredCalled {
		t.Errorf("after Close: output exists %t, deferred function called %t", err == nil, wasDeferredCalled)
	}
}

func TestCheckoutFollowsABranchAndPrefersATag(t *testing.T) {
	repo := t.TempDir()
	runGit := func(args ...string) string {
		output, err := process.Command{Args: append([]string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...), Dir: repo}.Output(t.Context())
		requireNoError(t, err)
		return output
	}
	commitFile := func(content string) string {
		requireNoError(t, os.WriteFile(filepath.Join(repo, "file"), []byte(content), 0o644))
		runGit("add", "file")
		runGit("commit", "-m", content)
		return runGit("rev-parse", "HEAD")
	}
	r := New(filepath.Join(t.TempDir(), "cache"), io.Discard, false)
	defer r.Close()
	assertCheckout := func(ref, expectedCommit, expectedContent string) {
		t.Helper()
		commit, files, err := r.Checkout(t.Context(), repo, ref)
		requireNoError(t, err)
		if content, _ := files.ReadFile(t.Context(), "file"); commit != expectedCommit || string(content) != expectedContent {
			t.Errorf("%s: commit %s with %q, expected %s with %q", ref, commit, content, expectedCommit, expectedContent)
		}
	}

	runGit("init", "--initial-branch=main")
	first := commitFile("first")
	runGit("tag", "-a", "-m", "tag", "v1")
	assertCheckout("main", first, "first")
	second := commitFile("second")
	runGit("branch", "v1")
	assertCheckout("main", second, "second")
	assertCheckout("v1", first, "first")
	assertCheckout(first[:8], first, "first")
	if _, _, err := r.Checkout(t.Context(), repo, "missing"); !strings.Contains(fmt.Sprint(err), `no branch or tag "missing"`) {
		t.Errorf("error: %v", err)
	}
}
