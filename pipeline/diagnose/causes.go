package diagnose

import (
	_ "embed"
	"regexp"
	"sync"

	"tfwheel/pipeline/fsutil"
)

//go:embed causes.yaml
var causesYAML []byte

// knownCause is a row of causes.yaml, which documents the fields.
type knownCause struct {
	ID         string         `yaml:"id"`
	Pattern    *regexp.Regexp `yaml:"pattern"`
	Overrides  bool           `yaml:"overrides"`
	ActionOnly bool           `yaml:"action_only"`
	Cause      string         `yaml:"cause"`
	Fix        string         `yaml:"fix"`
}

var loadCauses = sync.OnceValue(func() []knownCause { return fsutil.MustParseYAML[[]knownCause](causesYAML) })

// findCause returns the row of causes.yaml with id, or the zero value.
func findCause(id string) knownCause {
	for _, cause := range loadCauses() {
		if cause.ID == id {
			return cause
		}
	}
	return knownCause{}
}

// matchCause returns the cause of a failure, with its pattern's groups expanded, and the line that
// matched. Both are zero if no pattern matches.
func matchCause(failure evidence) (knownCause, logLine) {
	allLines := append([]logLine{failure.errorLine}, failure.related...)
	for _, pass := range []struct {
		lines         []logLine
		overridesOnly bool
	}{{allLines, true}, {allLines[:1], false}, {failure.related, false}} {
		for _, cause := range loadCauses() {
			if cause.Pattern == nil || pass.overridesOnly && !cause.Overrides || cause.ActionOnly && !failure.inAction {
				continue
			}
			for _, line := range pass.lines {
				text := abbreviateText(line.text, maxMatchBytes)
				if groups := cause.Pattern.FindStringSubmatchIndex(text); groups != nil {
					cause.Cause = string(cause.Pattern.ExpandString(nil, cause.Cause, text, groups))
					cause.Fix = string(cause.Pattern.ExpandString(nil, cause.Fix, text, groups))
					return cause, line
				}
			}
		}
	}
	return knownCause{}, logLine{}
}
