package version

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Version is a parsed version of up to three numeric components. A suffix such as "-rc1" is kept
// only in its text, so that a release candidate matches the rules of its release.
type Version struct {
	text       string
	components [3]int
	precision  int
}

// Parse parses the numeric components that text starts with.
func Parse(text string) Version {
	v := Version{text: text}
	for rest, hasMore := text, true; hasMore && v.precision < len(v.components); v.precision++ {
		after := strings.TrimLeft(rest, digits)
		number, err := strconv.Atoi(rest[:len(rest)-len(after)])
		if err != nil {
			break
		}
		v.components[v.precision] = number
		rest, hasMore = strings.CutPrefix(after, ".")
	}
	return v
}

// IsNumeric reports whether text is one to three numeric components with no suffix.
func IsNumeric(text string) bool {
	v := Parse(text)
	return v.IsSet() && v.precision == strings.Count(text, ".")+1 && strings.Trim(text, digits+".") == ""
}

// String returns the text that v was parsed from.
func (v Version) String() string { return v.text }

// IsSet reports whether v has at least one component.
func (v Version) IsSet() bool { return v.precision > 0 }

// Precision returns the number of components: 2 for "1.9".
func (v Version) Precision() int { return v.precision }

// Major returns the first component.
func (v Version) Major() int { return v.components[0] }

// Minor returns the second component, or 0.
func (v Version) Minor() int { return v.components[1] }

// MajorMinor returns the first two components as text: "1.9" for 1.9.0.
func (v Version) MajorMinor() string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }

// CompareMinor is Compare for the first two components.
func (v Version) CompareMinor(other Version) int {
	return slices.Compare(v.components[:2], other.components[:2])
}

// Compare orders versions by their components. A missing component is zero.
func (v Version) Compare(other Version) int {
	return slices.Compare(v.components[:], other.components[:])
}

// ComparePrefix is Compare for the components that prefix has, so 2.4.4 equals the prefix 2.4.
func (v Version) ComparePrefix(prefix Version) int {
	return slices.Compare(v.components[:prefix.precision], prefix.components[:prefix.precision])
}

// UnmarshalYAML accepts the text that IsNumeric accepts.
func (v *Version) UnmarshalYAML(node *yaml.Node) error {
	if !IsNumeric(node.Value) {
		return fmt.Errorf("line %d: %q is not a version such as 1.9.0", node.Line, node.Value)
	}
	*v = Parse(node.Value)
	return nil
}
