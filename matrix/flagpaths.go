package matrix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
)

// The scopes that occur only in rules.
const (
	scopeToolchain spec.PathScope = "toolchain" // ScopeTree, but the compiler's hash covers it for Recipe.Flags
	scopeNone      spec.PathScope = "none"      // not an input
)

type flagPathRow struct {
	Name    string         `yaml:"name"`
	Pattern pattern        `yaml:"pattern"`
	Scope   spec.PathScope `yaml:"scope"`
	Source  string         `yaml:"source"`
}

var (
	valueToken = regexp.MustCompile(`[^\s,:=@'"]+`)
	// pathToken matches an absolute path with an optional option before it: -L/opt/lib. "//" starts a label or a URL's host.
	pathToken = regexp.MustCompile(`^(-[\w-]+)?(/[^/].*)$`)
)

// findInputPaths returns the absolute paths in the values of flags. inRecipe is true for Recipe.Flags.
func (r *Rules) findInputPaths(flags []bazelFlag, inRecipe bool) (paths []spec.InputPath) {
	var option, previousName string // the option may be in the previous flag: --copt=-I --copt=/opt/include
	for _, flag := range flags {
		if flag.effect == effectNone {
			continue
		}
		if flag.name != previousName {
			option, previousName = "", flag.name
		}
		for _, bounds := range valueToken.FindAllStringIndex(flag.value, -1) {
			token, rest := flag.value[bounds[0]:bounds[1]], flag.value[bounds[1]:]
			match := pathToken.FindStringSubmatch(token)
			if match == nil {
				option = token
				continue
			}
			if match[1] != "" {
				option = match[1]
			}
			scope := r.findPathScope(flag.name+" "+option, inRecipe)
			if scope != scopeNone {
				paths = append(paths, spec.InputPath{Path: path.Clean(match[2]), Scope: scope})
				if strings.HasPrefix(rest, " ") { // the space may be part of the path
					paths = append(paths, spec.InputPath{Path: path.Clean(match[2] + rest), Scope: scope})
				}
			}
			if !strings.HasPrefix(rest, ":") { // a list of paths shares its option
				option = ""
			}
		}
	}
	return paths
}

func (r *Rules) findPathScope(flagAndOption string, inRecipe bool) spec.PathScope {
	for _, row := range slices.Backward(r.data.FlagPaths) {
		switch {
		case !row.Pattern.matches(flagAndOption):
		case row.Scope != scopeToolchain:
			return row.Scope
		case inRecipe:
			return scopeNone
		}
	}
	return spec.ScopeTree
}
