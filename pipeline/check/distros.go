package check

import (
	_ "embed"
	"regexp"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/fsutil"
)

//go:embed distros.yaml
var distrosYAML []byte

var nameSeparators = regexp.MustCompile(`[^a-z0-9]`)

// FindDistro looks name up among the distros that have symbol versions but no image. It ignores case and separators.
func FindDistro(name string) (distro spec.Distro, found bool) {
	for _, row := range fsutil.MustParseYAML[[]struct{ Name, Glibc, GLIBCXX, CXXABI string }](distrosYAML) {
		if nameSeparators.ReplaceAllString(row.Name, "") == nameSeparators.ReplaceAllString(strings.ToLower(name), "") {
			return spec.Distro{Name: row.Name, Glibc: row.Glibc, GLIBCXX: row.GLIBCXX, CXXABI: row.CXXABI}, true
		}
	}
	return spec.Distro{}, false
}
