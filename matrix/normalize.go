package matrix

import (
	"regexp"
	"strings"
	"unicode"
)

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

// normalizeName removes case and punctuation, so that "Fedora:28" equals "fedora28".
func normalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(":._-/", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// normalizeCPUName is normalizeName for CPU targets, where "v3" equals "x86-64-v3".
func normalizeCPUName(name string) string {
	key := normalizeName(name)
	if level, ok := strings.CutPrefix(key, "x8664v"); ok {
		return "v" + level
	}
	return key
}

var pythonVersionPattern = regexp.MustCompile(`^(?i:c?python|py|cp)?[ :_-]?(\d)\.?(\d\d?)(?:\.\d+|mu?)?$`)

// normalizePythonVersion converts "py36", "cp36" and "3.6.8" to "3.6".
func normalizePythonVersion(text string) string {
	text = strings.TrimSpace(text)
	if match := pythonVersionPattern.FindStringSubmatch(text); match != nil {
		return match[1] + "." + match[2]
	}
	return text
}

func extractDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// splitList splits "a, b" into its items.
func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
