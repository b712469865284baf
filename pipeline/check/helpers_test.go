package check

import (
	"cmp"
	"regexp"
	"slices"
	"testing"

	"tfwheel/pipeline/artifact"
)

// expectations map a check's name to a pattern for "STATUS: DETAIL". The key "*" matches all other
// checks, which must pass if it is absent.
type expectations map[string]string

func assertChecks(t *testing.T, checks []artifact.Check, expected expectations) {
	t.Helper()
	for name := range expected {
		if name != "*" && !slices.ContainsFunc(checks, func(c artifact.Check) bool { return c.Name == name }) {
			t.Errorf("check %q is missing from %v", name, checks)
		}
	}
	for _, check := range checks {
		pattern := cmp.Or(expected[check.Name], expected["*"], "passed")
		if got := string(check.Status) + ": " + check.Detail; !regexp.MustCompile("(?s)^(?:" + pattern + ")").MatchString(got) {
			t.Errorf("%s: got %q, expected %q", check.Name, got, pattern)
		}
	}
}
