// Package version parses and compares dotted version numbers and ranges of them. It performs no I/O.
package version

import (
	"cmp"
	"strconv"
	"strings"
)

const digits = "0123456789"

// Compare returns -1, 0 or +1 as a is older than, equal to or newer than b. A missing component is
// zero, so "2.27" equals "2.27.0" and "" equals "0". Suffixes follow the order of PEP 440: dev, a, b,
// rc, no suffix, then any other. Compare does not allocate, because sorting a large index calls it often.
func Compare(a, b string) int {
	for startsWithDigit(a) || startsWithDigit(b) {
		var x, y int
		x, a = cutNumber(a)
		y, b = cutNumber(b)
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	phaseA, numberA := parseSuffix(a)
	phaseB, numberB := parseSuffix(b)
	return cmp.Or(cmp.Compare(phaseA, phaseB), cmp.Compare(numberA, numberB))
}

// Major returns the first component of text: 8 for "8.3.1". It is 0 if text does not start with a digit.
func Major(text string) int {
	major, _ := cutNumber(text)
	return major
}

// IsPrerelease reports whether text has a dev, a, b or rc suffix.
func IsPrerelease(text string) bool {
	phase, _ := parseSuffix(strings.TrimLeft(text, digits+"."))
	return phase < 0
}

var prereleasePhases = [...]string{"dev", "a", "b", "rc"}

// parseSuffix parses what follows the numeric components, such as "rc1" or "-rc1". phase is negative
// for a prerelease, 0 for an empty suffix and 1 for any other.
func parseSuffix(suffix string) (phase, number int) {
	suffix = strings.TrimLeft(suffix, "-_.")
	number, _ = cutNumber(strings.TrimLeft(suffix, "abcdefghijklmnopqrstuvwxyz"))
	for i, name := range prereleasePhases {
		if strings.HasPrefix(suffix, name) {
			return i - len(prereleasePhases), number
		}
	}
	return min(len(suffix), 1), number
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// cutNumber returns the leading number of text, or 0, and the text after that number and its dot.
func cutNumber(text string) (number int, rest string) {
	if rest = strings.TrimLeft(text, digits); len(rest) == len(text) {
		return 0, text
	}
	number, _ = strconv.Atoi(text[:len(text)-len(rest)])
	return number, strings.TrimPrefix(rest, ".")
}
