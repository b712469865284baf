package version

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Range is a set of versions, written as inclusive intervals: "2.7,3.5:3.8", "2.14:".
type Range []Interval

// Interval is the versions from Low to High. Each end is a prefix, and is unbounded if it is not set.
type Interval struct{ Low, High Version }

// Contains reports whether an interval of r contains v.
func (r Range) Contains(v Version) bool {
	for i := range r {
		if v.ComparePrefix(r[i].Low) >= 0 && v.ComparePrefix(r[i].High) <= 0 {
			return true
		}
	}
	return false
}

// Matches is Contains for an optional condition: an empty Range matches every v, and any other
// requires that v is set.
func (r Range) Matches(v Version) bool { return len(r) == 0 || v.IsSet() && r.Contains(v) }

// String formats r for a message: "2.7, 3.5 to 3.8".
func (r Range) String() string {
	texts := make([]string, len(r))
	for i, interval := range r {
		texts[i] = interval.String()
	}
	return strings.Join(texts, ", ")
}

func (i Interval) String() string {
	switch {
	case i.Low == i.High && !i.Low.IsSet():
		return "any"
	case i.Low == i.High:
		return i.Low.text
	case !i.Low.IsSet():
		return "up to " + i.High.text
	case !i.High.IsSet():
		return i.Low.text + " or newer"
	case i.High.precision == 1 && i.Low.precision > 1:
		return i.Low.text + " to " + i.High.text + ".x"
	}
	return i.Low.text + " to " + i.High.text
}

// UnmarshalYAML parses a scalar of intervals.
func (r *Range) UnmarshalYAML(node *yaml.Node) error {
	errInvalid := fmt.Errorf(`line %d: invalid version range %q: expected a string such as "2.7,3.5:3.8"`, node.Line, node.Value)
	if node.Kind != yaml.ScalarNode {
		return errInvalid
	}
	for text := range strings.FieldsFuncSeq(node.Value, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		low, high, hasColon := strings.Cut(text, ":")
		if !hasColon {
			high = low
		}
		if low != "" && !IsNumeric(low) || high != "" && !IsNumeric(high) {
			return errInvalid
		}
		*r = append(*r, Interval{Parse(low), Parse(high)})
	}
	return nil
}
