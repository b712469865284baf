package matrix

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
)

// flagEffect is what a Bazel flag does to a build. The flag_classes table assigns it.
type flagEffect string

const (
	effectOutput      flagEffect = "output"      // may change the wheel; the default
	effectCompiler    flagEffect = "compiler"    // its value is on a compiler's command line
	effectEnvironment flagEffect = "environment" // sets a variable, which may contain compiler flags
	effectNone        flagEffect = "none"        // cannot change the wheel
)

type flagClassRow struct {
	Name    string     `yaml:"name"`
	Pattern pattern    `yaml:"pattern"`
	Effect  flagEffect `yaml:"effect"`
	Boolean bool       `yaml:"boolean"` // never takes the next word as its value
	Source  string     `yaml:"source"`
}

// bazelFlag is one parsed and classified flag, from any source.
type bazelFlag struct {
	text        string // --name or --name=value
	name, value string
	effect      flagEffect
	origin      string // "--bazel-args", or the path of an rc file
}

var shortFlags = map[string]string{"-c": "--compilation_mode", "-j": "--jobs", "-k": "--keep_going", "-s": "--subcommands"}

var longFlag = regexp.MustCompile(`^--[\w@/][\w@/:.+-]*(=|$)`)

// findFlagClass returns the last matching row, so that a rules file overrides the built-in rows.
func (r *Rules) findFlagClass(text string) flagClassRow {
	for _, row := range slices.Backward(r.data.FlagClasses) {
		if row.Pattern.matches(text) {
			return *row
		}
	}
	return flagClassRow{}
}

func (r *Rules) classifyFlag(text, origin string) bazelFlag {
	name, value, _ := strings.Cut(text, "=")
	return bazelFlag{text: text, name: name, value: value, effect: cmp.Or(r.findFlagClass(text).Effect, effectOutput), origin: origin}
}

func (r *Rules) classifyFlags(texts []string, origin string) []bazelFlag {
	return mapSlice(texts, func(text string) bazelFlag { return r.classifyFlag(text, origin) })
}

// getVariable returns the assignment of an environment flag. ok is false for a flag that only inherits a variable.
func (f bazelFlag) getVariable() (name, value string, ok bool) {
	name, value, ok = strings.Cut(f.value, "=")
	return name, value, ok && f.effect == effectEnvironment
}

// splitFlags separates words into flags, each normalized to one word, and operands.
func (r *Rules) splitFlags(words []string) (flags, operands []string) {
	for i := 0; i < len(words); i++ {
		name, value, hasValue := strings.Cut(words[i], "=")
		if name = cmp.Or(shortFlags[name], name); !longFlag.MatchString(name) {
			operands = append(operands, words[i])
			continue
		}
		if !hasValue && i+1 < len(words) && r.isValueOf(name, words[i+1]) {
			i++
			value, hasValue = words[i], true
		}
		if hasValue {
			name += "=" + value
		}
		flags = append(flags, name)
	}
	return flags, operands
}

func (r *Rules) isValueOf(name, word string) bool {
	switch class := r.findFlagClass(name); {
	case class.Effect == effectCompiler:
		return true
	case class.Boolean:
		_, isSwitch := parseSwitch(word)
		return isSwitch
	}
	return !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "//tensorflow/") && !r.isWheelTarget(word)
}

// isWheelTarget reports whether word is the target of any recipe, with or without its leading slashes.
func (r *Rules) isWheelTarget(word string) bool {
	target := "//" + strings.TrimPrefix(word, "//")
	return slices.ContainsFunc(r.data.Recipes, func(row *recipeRow) bool { return row.Target == target })
}

// validateFlagTables rejects values that no code handles.
func (r *Rules) validateFlagTables() error {
	for _, row := range r.data.FlagClasses {
		if effects := []flagEffect{effectOutput, effectCompiler, effectEnvironment, effectNone}; !slices.Contains(effects, row.Effect) {
			return fmt.Errorf("flag_classes row %s: effect is %q, expected one of %q", row.Name, row.Effect, effects)
		}
	}
	for _, row := range r.data.FlagPaths {
		if scopes := []spec.PathScope{spec.ScopeTree, spec.ScopeChildren, spec.ScopeFile, scopeToolchain, scopeNone}; !slices.Contains(scopes, row.Scope) {
			return fmt.Errorf("flag_paths row %s: scope is %q, expected one of %q", row.Name, row.Scope, scopes)
		}
	}
	return nil
}
