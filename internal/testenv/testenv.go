// Package testenv installs the real tools that the tests, the demo and the benchmark need.
//
// Each tool is installed on first use, from conda-forge, Debian or npm, into tfwheel-tools in the
// user's cache directory, or into $TFWHEEL_TOOLS. Installed tools are shared between processes:
// copy one before changing it.
package testenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// Must returns a function that returns value, or fails the test if err is not nil:
//
//	python := testenv.Must(testenv.Python("3.12"))(t)
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// GetRepositoryRoot returns the root of the repository that this package was compiled from.
func GetRepositoryRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// CopyMiniature copies the miniature TensorFlow workspace into dir, and returns dir.
func CopyMiniature(dir string) (string, error) {
	return dir, os.CopyFS(dir, os.DirFS(filepath.Join(GetRepositoryRoot(), "testdata", "miniature")))
}

// installOnce returns the named directory of the tools cache, and calls populate unless an earlier call succeeded.
// Conda prefixes cannot be moved, so a marker file next to the directory records completion, instead of a rename.
func installOnce(name string, populate func(dir string) error) (string, error) {
	return runLocked(name, func(dir string) error {
		marker := dir + ".done"
		if pathExists(marker) && pathExists(dir) {
			return nil
		}
		for _, stalePath := range []string{marker, dir} {
			if err := os.RemoveAll(stalePath); err != nil {
				return err
			}
		}
		fmt.Fprintf(os.Stderr, "installing %s\n", dir)
		if err := populate(dir); err != nil {
			return fmt.Errorf("installing %s: %w", name, err)
		}
		return os.WriteFile(marker, nil, 0o644)
	})
}

// runLocked calls action with the named path in the tools cache, in one process at a time.
func runLocked(name string, action func(path string) error) (string, error) {
	cache, err := getCacheDir()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(cache, name)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	return path, action(path)
}

func getCacheDir() (string, error) {
	if dir := os.Getenv("TFWHEEL_TOOLS"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "tfwheel-tools"), err
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// runCommand returns a command's output, or an error that includes it.
func runCommand(args ...string) (string, error) {
	out, err := exec.CommandContext(context.Background(), args[0], args[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return string(out), nil
}
