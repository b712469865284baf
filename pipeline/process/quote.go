package process

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var plainWord = regexp.MustCompile(`^[\w.=,:/@+-]+$`)

// Quote joins words into a command line for Bash, quoting each where necessary.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for index, word := range words {
		var err error
		// syntax.Quote also quotes "=", which is special only in the first word of a command.
		if plainWord.MatchString(word) {
			quoted[index] = word
		} else if quoted[index], err = syntax.Quote(word, syntax.LangBash); err != nil { // no shell word can contain NUL
			quoted[index] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}
