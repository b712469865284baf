//go:build real

package source

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfwheel/matrix"
	"tfwheel/pipeline/process"
)

var patchedFilePattern = regexp.MustCompile(`(?m)^--- a/(\S+)`)

func TestRealPatchesApplyToEveryTag(t *testing.T) {
	clone := os.Getenv("TFWHEEL_TENSORFLOW_CLONE")
	if clone == "" {
		t.Skip("SKIPPED: no built-in patch was verified; set TFWHEEL_TENSORFLOW_CLONE to a TensorFlow clone with all tags")
	}
	runGit := func(args ...string) string {
		output, err := process.Command{Args: append([]string{"git", "-c", "safe.directory=*", "-C", clone}, args...)}.Output(t.Context())
		requireNoError(t, err)
		return output + "\n"
	}
	rules, err := matrix.Load()
	requireNoError(t, err)

	tagCounts := map[string]int{}
	for tag := range strings.FieldsSeq(runGit("tag", "--list", "v1.*", "v2.*")) {
		if strings.Contains(tag, "-alpha") || strings.Contains(tag, "-beta") {
			continue // --tensorflow accepts only releases and release candidates as versions
		}
		// All patches of a tag go into one tree, so that two patches that conflict fail the test.
		command := process.Command{Args: []string{"patch"}, Dir: t.TempDir()}
		for _, patch := range rules.ListPatches(strings.TrimPrefix(tag, "v")) {
			for _, match := range patchedFilePattern.FindAllStringSubmatch(patch.Diff, -1) {
				path := filepath.Join(command.Dir, match[1])
				if _, err := os.Stat(path); err != nil {
					requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
					requireNoError(t, os.WriteFile(path, []byte(runGit("show", tag+":"+match[1])), 0o644))
				}
			}
			for _, expected := range []patchStatus{patchApplied, patchAlreadyApplied} {
				if status, err := applyBuiltInPatch(t.Context(), command, patch); status != expected || err != nil {
					t.Errorf("%s on %s: status %d, error %v; expected status %d", patch.Name, tag, status, err, expected)
					break
				}
			}
			tagCounts[patch.Name]++
		}
	}
	files, err := filepath.Glob("../../matrix/data/patches/*.patch")
	requireNoError(t, err)
	if len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return tagCounts[strings.TrimSuffix(filepath.Base(file), ".patch")] == 0 }) {
		t.Errorf("a patch in %q was applied to no tag", files)
	}
	t.Logf("tags per patch: %v", tagCounts)
}
