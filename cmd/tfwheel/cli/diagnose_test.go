package cli

import (
	"os"
	"strings"
	"testing"
)

func TestDiagnoseCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"failed.log":   "ERROR: /src/BUILD:1:1: Compiling a.cc failed: (Exit 1)\r\na.cc:1:10: fatal error: zlib.h: No such file or directory\r\n",
		"complete.log": "INFO: Build completed successfully, 3 total actions\n",
		"build.log.gz": "\x1f\x8b\x08\x00\x00\x00\x00\x00",
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args     string
		status   int
		expected string
	}{
		{"failed.log", 0, "cause: the header zlib.h is missing"},
		{"failed.log --json", 0, `"line_number": 2`},
		{"complete.log", 0, "No failure found"},
		{"complete.log --json", 0, `"found": false`},
		{"build.log.gz", 2, "extract the log first"},
		{"missing.log", 2, "no such file"},
		{".", 2, "is a directory"},
	} {
		var output strings.Builder
		status := Run(t.Context(), strings.Fields("diagnose "+c.args), &output, &output)
		if status != c.status || !strings.Contains(output.String(), c.expected) {
			t.Errorf("diagnose %s: expected status %d and %q, got %d:\n%s", c.args, c.status, c.expected, status, &output)
		}
	}
}
