package plan

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/packaging"
)

// diffSyntax matches a hunk of a unified, context or normal diff, or git's header for a rename or a mode change.
var diffSyntax = regexp.MustCompile(`(?m)^\s*(@@ -\d|\*{15}|\d+(,\d+)?[acd]\d+(,\d+)?\r?$|diff --git )`)

func readPatch(file options.File) (spec.Patch, error) {
	diff, err := file.ReadText()
	switch {
	case err != nil:
		return spec.Patch{}, err
	case !utf8.ValidString(diff):
		return spec.Patch{}, errcode.Invalidf("--patch: %s is not UTF-8 text, so build_info cannot record it", file)
	case !diffSyntax.MatchString(diff):
		return spec.Patch{}, errcode.Invalidf("--patch: %s contains no diff", file)
	}
	return spec.NewPatch(file.Name(), diff), nil
}

func readDockerfile(file options.File) (string, error) {
	text, err := file.ReadText()
	if err == nil && strings.TrimSpace(text) == "" {
		err = errcode.Invalidf("--dockerfile: %s is empty", file)
	}
	return text, err
}

// LoadRules returns the built-in rules, extended by files.
func LoadRules(files []options.File) (*matrix.Rules, error) {
	rules, _, err := loadRules(nil, files)
	return rules, err
}

// loadRules loads texts and then files, and returns the texts of both.
func loadRules(texts []string, files []options.File) (*matrix.Rules, []string, error) {
	for _, file := range files {
		text, err := file.ReadPublicText()
		if err != nil {
			return nil, nil, err
		}
		texts = append(texts, text)
	}
	var documents [][]byte
	for _, text := range texts {
		documents = append(documents, []byte(text))
	}
	rules, err := matrix.Load(documents...)
	if err != nil {
		return nil, nil, errcode.Invalidf("%w", err)
	}
	return rules, texts, nil
}

// ReadRequirements merges pip requirements files.
func ReadRequirements(files []options.File) (requirements packaging.Requirements, err error) {
	for _, file := range files {
		data, err := file.Read()
		if err != nil {
			return requirements, err
		}
		if err := requirements.Add(file.Name(), data); err != nil {
			return requirements, errcode.Invalidf("%w", err)
		}
	}
	return requirements, nil
}
