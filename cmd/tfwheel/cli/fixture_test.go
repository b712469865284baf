package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fixture runs commands in an empty working directory.
type fixture struct{ *testing.T }

func newFixture(t *testing.T) fixture {
	t.Chdir(t.TempDir())
	return fixture{t}
}

func (f fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) writeFile(path, content string) {
	f.Helper()
	f.requireNoError(os.MkdirAll(filepath.Dir(path), 0o755))
	f.requireNoError(os.WriteFile(path, []byte(content), 0o755))
}

// runCommand checks the exit status and substrings of the output, and returns stdout followed by stderr.
func (f fixture) runCommand(args string, expectedStatus int, substrings ...string) string {
	f.Helper()
	var stdout, stderr strings.Builder
	status := Run(f.Context(), strings.Fields(args), &stdout, &stderr)
	output := stdout.String() + stderr.String()
	if status != expectedStatus {
		f.Errorf("tfwheel %s: exit status %d, expected %d:\n%s", args, status, expectedStatus, output)
	}
	for _, substring := range substrings {
		if !strings.Contains(output, substring) {
			f.Errorf("tfwheel %s: output does not contain %q:\n%s", args, substring, output)
		}
	}
	return output
}

// assertFile checks that pattern matches exactly one file, with the expected content.
func (f fixture) assertFile(pattern, expected string) {
	f.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		f.Errorf("%s matches %q, expected one file", pattern, paths)
	} else if content, _ := os.ReadFile(paths[0]); string(content) != expected {
		f.Errorf("%s contains %q, expected %q", paths[0], content, expected)
	}
}

func (f fixture) assertMissing(path string) {
	f.Helper()
	if _, err := os.Lstat(path); err == nil {
		f.Errorf("%s exists", path)
	}
}
