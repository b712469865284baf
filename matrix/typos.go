package matrix

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// newUnknownValueViolation rejects a value that is not in known, and suggests the closest name.
func newUnknownValueViolation(kind, value string, known []string, set func(*Request, string)) *violation {
	suggestion := findClosestName(value, known)
	if suggestion == "" {
		return newViolation(malformed, "unknown %s %q: use one of %s", kind, value, strings.Join(known, ", "))
	}
	return newViolation(malformed, "unknown %s %q: did you mean %s? Valid values: %s", kind, value, suggestion, strings.Join(known, ", ")).
		withFixes(newEditFix(func(r *Request) { set(r, suggestion) }))
}

// findClosestName returns the name that value is probably a misspelling of, or "".
func findClosestName(value string, names []string) string {
	value = normalizeName(value)
	best, minDistance := "", min(3, len(value)/2+1)
	for _, name := range names {
		key := normalizeName(name)
		if len(value) > len(key)+minDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(value, key)
		if len(value) > 3 && strings.HasPrefix(key, value) {
			distance = 1
		}
		if distance < minDistance || distance == minDistance && best != "" && measureCommonPrefix(value, key) >= measureCommonPrefix(value, normalizeName(best)) {
			best, minDistance = name, distance
		}
	}
	return best
}

func measureCommonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func formatSuggestion(value string, names []string) string {
	if suggestion := findClosestName(value, names); suggestion != "" {
		return fmt.Sprintf(" (did you mean %s?)", suggestion)
	}
	return ""
}
