package examples

import (
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"tfwheel/pipeline/process"
)

// Placeholders for expansions, whose values are known only at run time.
const (
	unknownWord  = "$WORD"
	unknownFlags = "$FLAGS" // an array
)

// snippet is shell text from a file.
type snippet struct {
	line int
	text string
	// partial text is quoted in a sentence, where it may omit arguments.
	partial bool
}

var (
	executableName = regexp.MustCompile(`\b(tfwheel|dagger) `)
	// commandLinePattern finds commands, with their continuation lines, in text that may also be output or another language.
	commandLinePattern = regexp.MustCompile(`(?m)^[ \t]*(?:\$ )?((?:\w+=\S* )*(?:\S*/)?(?:tfwheel|dagger) (?:.*\\\n)*.*)`)
	codeSpan           = regexp.MustCompile("`((?:tfwheel|dagger) [^`]+)`")
	codeBlock          = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$|(?:^(?: {4}|\t)[^\n]*\n)+")
	expression         = regexp.MustCompile(`\$\{\{.*?\}\}`)
)

// extractSnippets finds the shell text of a file.
func extractSnippets(name, text string) (found []snippet, err error) {
	found = findMatches(codeSpan, text, 1, true)
	switch path.Ext(name) {
	case ".md":
		for _, offsets := range codeBlock.FindAllStringSubmatchIndex(text, -1) {
			line := 1 + strings.Count(text[:offsets[0]], "\n")
			if offsets[2] >= 0 && slices.Contains([]string{"sh", "bash", "shell"}, text[offsets[2]:offsets[3]]) {
				found = append(found, snippet{line: line + 1, text: text[offsets[4]:offsets[5]]})
			} else {
				found = append(found, findMatches(commandLinePattern, text[offsets[0]:offsets[1]], line, false)...)
			}
		}
	case ".sh":
		found = append(found, snippet{line: 1, text: text})
	case ".yml", ".yaml":
		for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
			var document yaml.Node
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			found = append(found, extractScripts(&document)...)
		}
	default:
		found = append(found, findMatches(commandLinePattern, text, 1, false)...)
	}
	return slices.DeleteFunc(found, func(s snippet) bool { return !executableName.MatchString(s.text) }), nil
}

func findMatches(pattern *regexp.Regexp, text string, firstLine int, partial bool) (found []snippet) {
	for _, offsets := range pattern.FindAllStringSubmatchIndex(text, -1) {
		s := snippet{firstLine + strings.Count(text[:offsets[2]], "\n"), text[offsets[2]:offsets[3]], partial}
		if partial { // a sentence may wrap, and a table escapes its pipe characters
			s.text = strings.NewReplacer("\n", " ", `\|`, "|").Replace(s.text)
		}
		found = append(found, s)
	}
	return found
}

// extractScripts finds GitHub's steps, GitLab's scripts and Kubernetes' commands.
func extractScripts(node *yaml.Node) (found []snippet) {
	var fields struct {
		Run           string
		Script        []string
		Command, Args []string
	}
	if node.Kind == yaml.MappingNode && node.Decode(&fields) == nil {
		var command []string
		for _, word := range append(fields.Command, fields.Args...) {
			command = append(command, process.Quote(word))
		}
		for _, text := range append(fields.Script, fields.Run, strings.Join(command, " ")) {
			found = append(found, snippet{line: node.Line, text: expression.ReplaceAllLiteralString(text, "$EXPRESSION")})
		}
	}
	for _, child := range node.Content {
		found = append(found, extractScripts(child)...)
	}
	return found
}

// extractCommands splits shell text into the words of each call of tfwheel or dagger.
func extractCommands(text string) (calls [][]string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, err
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var words []string
		for _, word := range call.Args {
			words = append(words, expandWord(word.Parts))
		}
		if len(words) > 0 && slices.Contains([]string{"tfwheel", "dagger"}, path.Base(words[0])) {
			calls = append(calls, append([]string{path.Base(words[0])}, words[1:]...))
		}
	}
	return calls, nil
}

func expandWord(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += expandWord(part.Parts)
		default:
			if variable, ok := part.(*syntax.ParamExp); ok && variable.Index != nil {
				return unknownFlags
			}
			text += unknownWord
		}
	}
	return text
}
