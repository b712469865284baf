// Package check verifies that a wheel is intact, is compatible with its target, and computes correct
// values. A check that cannot run has the status NotChecked.
package check

import (
	"fmt"
	"strings"

	"tfwheel/pipeline/artifact"
)

func newPassed(name, format string, args ...any) artifact.Check {
	return artifact.Check{Name: name, Status: artifact.Passed, Detail: fmt.Sprintf(format, args...)}
}

func newFailed(name, format string, args ...any) artifact.Check {
	return artifact.Check{Name: name, Status: artifact.Failed, Detail: fmt.Sprintf(format, args...)}
}

func newNotChecked(name, format string, args ...any) artifact.Check {
	return artifact.Check{Name: name, Status: artifact.NotChecked, Detail: fmt.Sprintf(format, args...)}
}

// passUnlessViolated returns a failed check that lists violations or, if there are none, a passed check with the formatted detail.
func passUnlessViolated(name string, violations []string, format string, args ...any) artifact.Check {
	if len(violations) > 0 {
		return newFailed(name, "%s", joinFindings(violations))
	}
	return newPassed(name, format, args...)
}

// maxListedFindings keeps a report readable when one error affects thousands of files.
const maxListedFindings = 5

func joinFindings(findings []string) string {
	if len(findings) <= maxListedFindings {
		return strings.Join(findings, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(findings[:maxListedFindings], "; "), len(findings)-maxListedFindings)
}
