package matrix

import "fmt"

type severity int

const (
	knownToFail severity = iota // --force overrides it
	unsupported                 // no Build exists, or it would produce an incorrect wheel
	malformed                   // an invalid value, so a matrix does not skip the cell
)

// violation is one reason to reject a request. A search creates many and prints few, so the message is formatted
// lazily.
type violation struct {
	severity severity
	format   string
	args     []any
	fixes    []fix
}

func newViolation(level severity, format string, args ...any) *violation {
	return &violation{severity: level, format: format, args: args}
}

// withFixes sets the changes to the request that may remove the violation, the most likely first.
func (v *violation) withFixes(fixes ...fix) *violation {
	v.fixes = fixes
	return v
}

func (v *violation) String() string { return fmt.Sprintf(v.format, v.args...) }

func (v *violation) toError() *RequestError {
	return &RequestError{Reason: v.String(), Forcible: v.severity == knownToFail}
}

// lazyString is a fmt.Stringer that is evaluated only if it is printed.
type lazyString func() string

func (l lazyString) String() string { return l() }
