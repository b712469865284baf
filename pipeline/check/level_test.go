package check

import (
	"testing"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
)

func TestRequireLevel(t *testing.T) {
	for _, c := range []struct {
		level       spec.CheckLevel
		skipped     string
		expectError bool
	}{
		{spec.CheckStatic, "install", false},
		{spec.CheckSmoke, "install", true},
		{spec.CheckSmoke, "import", true},
		{spec.CheckSmoke, "matmul", true},
		{spec.CheckSmoke, "training", false},
		{spec.CheckFull, "training", true},
		{spec.CheckFull, "oldest cpu", false},
		{spec.CheckFull, "glibc", false},
	} {
		err := artifact.JoinFailedChecks(RequireLevel([]artifact.Check{newNotChecked(c.skipped, "no index")}, c.level))
		if (err != nil) != c.expectError {
			t.Errorf("--check %s without %q: got %v", c.level, c.skipped, err)
		}
	}
}
