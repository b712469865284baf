package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/runner"
)

var commitPattern = regexp.MustCompile(`^[0-9a-f]{7,40}$`)

// Checkout implements runner.Runner. It queries the remote every time, because branches and tags move.
func (r *Runner) Checkout(ctx context.Context, repo, ref string) (string, runner.Directory, error) {
	if local, err := runner.OpenLocalDirectory(repo); err == nil {
		repo = string(local)
	}
	clone, err := r.CreateTempDirectory()
	if err != nil {
		return "", nil, err
	}
	defer fsutil.RemoveAll(clone)
	runGit := func(args ...string) (string, error) {
		// The user's environment configures their credential helpers and ssh agent.
		env := slices.DeleteFunc(os.Environ(), gitLocationVariable.MatchString)
		return process.Command{Args: append([]string{"git"}, args...), Dir: clone, Env: append(env, "GIT_TERMINAL_PROMPT=0")}.Output(ctx)
	}

	commit, fetch := ref, []string{"fetch", "--quiet", "--depth=1", repo, ref}
	if len(ref) != 40 || !commitPattern.MatchString(ref) {
		listing, err := runGit("ls-remote", repo, ref, ref+"^{}")
		if err != nil {
			return "", nil, fmt.Errorf("cannot reach %s: %w", repo, err)
		}
		if name, id := findAdvertisedRef(listing, ref); id != "" {
			commit, fetch[len(fetch)-1] = id, name
		} else if commitPattern.MatchString(ref) {
			// Only the history itself can complete an abbreviated commit.
			fetch = []string{"fetch", "--quiet", "--tags", repo, "+refs/heads/*:refs/remotes/origin/*"}
		} else {
			return "", nil, fmt.Errorf("%s has no branch or tag %q", repo, ref)
		}
	}
	if directory, found := r.cache.Get(cache.Sources, commit); found {
		return commit, runner.LocalDirectory(directory), nil
	}

	fmt.Fprintf(r.progress, "Fetching %s from %s\n", ref, repo)
	for _, args := range [][]string{{"init", "--quiet"}, fetch, {"-c", "core.autocrlf=false", "checkout", "--quiet", commit}} {
		if _, err := runGit(args...); err != nil {
			return "", nil, fmt.Errorf("cannot fetch %s from %s: %w", ref, repo, err)
		}
	}
	if commit, err = runGit("rev-parse", "HEAD"); err != nil {
		return "", nil, err
	}
	fsutil.RemoveAll(filepath.Join(clone, ".git"))
	directory, err := r.cache.Put(cache.Sources, commit, clone)
	return commit, runner.LocalDirectory(directory), err
}

// gitLocationVariable matches the variables that would point our commands at the user's repository.
var gitLocationVariable = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)=`)

// findAdvertisedRef finds ref in ls-remote's listing, in git's order: tags, then branches.
func findAdvertisedRef(listing, ref string) (name, commit string) {
	ids := map[string]string{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		ids[name] = id
	}
	for _, name := range []string{ref, "refs/tags/" + ref + "^{}", "refs/tags/" + ref, "refs/heads/" + ref} {
		if ids[name] != "" {
			return strings.TrimSuffix(name, "^{}"), ids[name]
		}
	}
	return "", ""
}
