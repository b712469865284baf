package matrix

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxArgsSize is the size limit of --bazel-args, in bytes.
const maxArgsSize = 64 << 10

var (
	bareEscape   = regexp.MustCompile(`\\(.)`)
	quotedEscape = regexp.MustCompile("\\\\([\\\\$\"`])")
)

// splitWords splits text as a shell does, but performs no expansion.
func splitWords(text string) ([]string, error) {
	if len(text) > maxArgsSize {
		return nil, fmt.Errorf("the value has %d bytes, which exceeds the limit of %d KiB", len(text), maxArgsSize>>10)
	}
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		plain := unquote(text, word.Parts, bareEscape)
		if strings.ContainsFunc(plain, unicode.IsControl) {
			return nil, errors.New("an argument contains a line break or another control character")
		}
		words = append(words, plain)
	}
	return words, nil
}

func unquote(source string, parts []syntax.WordPart, escape *regexp.Regexp) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(escape.ReplaceAllString(part.Value, "$1"))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(unquote(source, part.Parts, quotedEscape))
		default:
			end := min(int(part.End().Offset()), len(source))
			word.WriteString(source[min(int(part.Pos().Offset()), end):end])
		}
	}
	return word.String()
}
