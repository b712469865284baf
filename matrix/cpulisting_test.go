package matrix_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// wrapAtWidth breaks a flags line as lscpu does in a terminal: at a fixed column, also inside a word.
func wrapAtWidth(flags string, width int) string {
	var lines []string
	for line := range slices.Chunk([]byte(flags), width) {
		lines = append(lines, string(line))
	}
	return "Model name: Example\nFlags:      " + strings.Join(lines, "\n            ") + "\nHypervisor: KVM\n"
}

func TestListingWrappedAtEveryWidth(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cpus/*v*.*.txt")
	if len(paths) == 0 {
		t.Fatal("no sample listings")
	}
	for _, path := range paths {
		flags := mustParseListing(t, string(readFile(t, path)))
		expected := findBestCPUName(t, flags)
		for width := 1; width <= 200; width++ {
			if actual := findBestCPUName(t, mustParseListing(t, wrapAtWidth(strings.Join(flags, " "), width))); actual != expected {
				t.Errorf("%s at width %d: got %s, expected %s", path, width, actual, expected)
			}
		}
	}
}
