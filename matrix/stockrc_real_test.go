//go:build real

package matrix_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
)

func TestRealStockRCFilesChangeNoBuild(t *testing.T) {
	clone := os.Getenv("TFWHEEL_TENSORFLOW_CLONE")
	if clone == "" {
		t.Skip("TFWHEEL_TENSORFLOW_CLONE is not set")
	}
	rcByTag := map[string]matrix.BazelRC{}
	fileCount, compared := 0, map[string]bool{}
	for req := range yieldListedRequests {
		for _, req.CUDA = range []string{"", "auto"} {
			if compared[req.TensorFlow+req.CUDA] {
				continue
			}
			expected, err := rules.Resolve(req, matrix.ResolveInputs{})
			if err != nil {
				continue
			}
			compared[req.TensorFlow+req.CUDA] = true
			tag := expected.Build.Source.Ref
			if _, inputs := rcByTag[tag]; !inputs {
				rcByTag[tag] = matrix.ReadBazelRC(spec.TreeRCFiles, func(path string) ([]byte, error) {
					text, err := exec.Command("git", "-C", clone, "show", tag+":"+path).Output()
					if err == nil {
						fileCount++
					}
					return text, err
				})
			}
			actual, err := rules.Resolve(req, matrix.ResolveInputs{BazelRC: rcByTag[tag]})
			if diff := cmp.Diff(expected.Build, actual.Build); err != nil || diff != "" {
				t.Fatalf("%s: %v\n%s", req, err, diff)
			}
		}
	}
	if fileCount == 0 {
		t.Errorf("%s has no rc file at any release tag", clone)
	}
}
