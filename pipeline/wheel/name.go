// Package wheel reads and relabels Python wheel files.
package wheel

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"tfwheel/matrix/spec"
)

// Name is the parsed file name of a wheel.
type Name struct {
	Distribution string // "tensorflow_cpu"
	Version      string // without the label: "1.14.0"
	Label        string // the local version, after "+": "fedora28.v3"
	BuildTag     string
	Python       string // "cp36"
	ABI          string // "cp36m"
	Platform     string // "linux_x86_64"
}

var (
	fileNamePattern = regexp.MustCompile(`^(\w[\w.]*)-(\d[\w.!]*)(?:\+(\w[\w.]*))?(?:-(\d[\w.]*))?-([\w.]+)-([\w.]+)-([\w.]+)\.whl$`)
	pythonTag       = regexp.MustCompile(`^(?:cp|py)(\d)(\d+)$`)
	validLabel      = regexp.MustCompile(`^[A-Za-z0-9]+([-_.][A-Za-z0-9]+)*$`)
	separators      = regexp.MustCompile(`[-_.]+`)
)

// ParseName parses the base name of file.
func ParseName(file string) (Name, error) {
	base := filepath.Base(file)
	match := fileNamePattern.FindStringSubmatch(base)
	if match == nil {
		return Name{}, fmt.Errorf("%q is not a valid wheel file name: pip requires the form NAME-VERSION-PYTHON-ABI-PLATFORM.whl", base)
	}
	return Name{Distribution: match[1], Version: match[2], Label: match[3], BuildTag: match[4], Python: match[5], ABI: match[6], Platform: match[7]}, nil
}

// String returns the file name.
func (n Name) String() string {
	parts := []string{n.stem()}
	if n.BuildTag != "" {
		parts = append(parts, n.BuildTag)
	}
	return strings.Join(append(parts, n.Python, n.ABI, n.Platform), "-") + ".whl"
}

// FullVersion returns the version with its label: "1.14.0+fedora28.v3".
func (n Name) FullVersion() string {
	if n.Label == "" {
		return n.Version
	}
	return n.Version + "+" + n.Label
}

// PythonVersion returns the version in the Python tag, such as "3.6", or "" for a tag such as "py3".
func (n Name) PythonVersion() string {
	if match := pythonTag.FindStringSubmatch(n.Python); match != nil {
		return match[1] + "." + match[2]
	}
	return ""
}

// stem returns the common prefix of the file name and of the .dist-info and .data directories.
func (n Name) stem() string { return n.Distribution + "-" + n.FullVersion() }

var manylinuxAliases = strings.NewReplacer(
	"manylinux1_", "manylinux_2_5_", "manylinux2010_", "manylinux_2_12_", "manylinux2014_", "manylinux_2_17_")

// ExpandManylinuxAliases replaces each legacy tag in platform with its PEP 600 equivalent:
// "manylinux2014_x86_64" becomes "manylinux_2_17_x86_64".
func ExpandManylinuxAliases(platform string) string { return manylinuxAliases.Replace(platform) }

// NormalizeProject returns a distribution's name in the form that package indexes compare: "tensorflow-cpu".
func NormalizeProject(distribution string) string {
	return strings.ToLower(separators.ReplaceAllString(distribution, "-"))
}

// NormalizeLabel validates label, and normalizes it as pip does: "X86-64_v3" becomes "x86.64.v3".
func NormalizeLabel(label string) (string, error) {
	if !validLabel.MatchString(label) {
		return "", fmt.Errorf("label %q is invalid: use letters and digits separated by dots, such as fedora28.v3", label)
	}
	return spec.NormalizeLabel(label), nil
}
