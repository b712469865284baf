package output

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"tfwheel/pipeline/artifact"
)

// Checks is the result of check-wheel.
type Checks []artifact.Check

func (c Checks) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, check := range c {
		fmt.Fprintf(table, "%s\t%s\t%s\n", check.Name, check.Status, strings.ReplaceAll(check.Detail, "\n", "\n\t\t"))
	}
	_ = table.Flush() // into memory
	return strings.TrimSpace(text.String())
}

// Err joins the checks that failed.
func (c Checks) Err() error { return artifact.JoinFailedChecks(c) }
