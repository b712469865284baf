package source

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/process"
)

func TestApplyPatches(t *testing.T) {
	const header = "--- a/file\n+++ b/file\n"
	builtIn := spec.Patch{Name: "fix", BuiltIn: true, Diff: header + "@@ -1 +1,2 @@\n-a\n+a\n+fixed\n@@ -3 +4,2 @@\n-c\n+c\n+fixed\n"}
	const original, fixed = "a\nb\nc\n", "a\nfixed\nb\nc\nfixed\n"
	for name, c := range map[string]struct{ source, userDiff, expected, message string }{
		"upstream tree":            {original, "", fixed, "patching file"},
		"already applied":          {fixed, "", fixed, "already contains it"},
		"one hunk does not match":  {"a\nb\nfork\n", "", "a\nb\nfork\n", "warning: skipping the built-in patch fix"},
		"file is missing":          {"", "", "", "warning: skipping the built-in patch fix"},
		"user patch is identical":  {original, builtIn.Diff, fixed, "already contains it"},
		"user patch is in context": {original, header + "@@ -1,3 +1,3 @@\n a\n-b\n+user\n c\n", "a\nfixed\nuser\nc\nfixed\n", "patching file"},
	} {
		t.Run(name, func(t *testing.T) {
			patches := []spec.Patch{builtIn}
			if c.userDiff != "" {
				patches = append(patches, spec.NewPatch("user.patch", c.userDiff))
			}
			command, log := process.Command{Args: []string{"patch"}, Dir: t.TempDir()}, new(strings.Builder)
			command.Log = log
			path := filepath.Join(command.Dir, "file")
			if c.source != "" {
				requireNoError(t, os.WriteFile(path, []byte(c.source), 0o644))
			}
			requireNoError(t, applyPatches(t.Context(), spec.Build{Patches: patches}, command, buildlog.New(log, io.Discard, "", false, nil)))
			if actual, _ := os.ReadFile(path); string(actual) != c.expected || !strings.Contains(log.String(), c.message) {
				t.Errorf("got %q and the log %q, expected %q and %q", actual, log, c.expected, c.message)
			}
		})
	}
}
