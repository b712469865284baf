package e2e

import (
	"net/http"
	"net/http/cgi"
	"os/exec"
	"slices"

	"tfwheel/internal/testenv"
)

// commitAll initializes a git repository in dir if necessary, and commits all files on the branch "work".
func (f *fixture) commitAll(dir string) {
	for _, args := range [][]string{{"init", "--initial-branch", "work"}, {"add", "."}, {"commit", "--message", "all"}} {
		f.startCommand(exec.Command("git", slices.Concat([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args)...))(0)
	}
}

// newGitHandler serves the git repositories in f.dir over HTTP.
func (f *fixture) newGitHandler() http.Handler {
	return &cgi.Handler{
		Path: testenv.Must(testenv.InstallExecutable("git"))(f), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + f.dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
}
