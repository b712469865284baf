package matrix

import (
	"maps"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
)

// applySystemLibs normalizes TF_SYSTEM_LIBS, and records the shared libraries that the wheel then requires.
func (s *resolver) applySystemLibs(recipe *spec.Recipe) {
	names := strings.Fields(strings.ReplaceAll(s.variables[spec.SystemLibsVariable], ",", " "))
	if len(names) == 0 {
		return
	}
	slices.Sort(names)
	names = slices.Compact(names)
	s.variables[spec.SystemLibsVariable] = strings.Join(names, ",")
	for _, name := range names {
		libraries, known := s.rules.data.SystemLibs[name]
		if !known {
			all := slices.Sorted(maps.Keys(s.rules.data.SystemLibs))
			s.addViolation(newViolation(knownToFail, "%s contains the unknown library %q%s", spec.SystemLibsVariable, name, formatSuggestion(name, all)).
				withFixes(removeVariable(spec.SystemLibsVariable)))
		}
		recipe.SystemLibraries = append(recipe.SystemLibraries, libraries...)
	}
	slices.Sort(recipe.SystemLibraries)
	recipe.SystemLibraries = slices.Compact(recipe.SystemLibraries)
	// A system library replaces its repository's BUILD file, and removes the repositories that the bundled one defines.
	recipe.Canaries = slices.DeleteFunc(recipe.Canaries, func(label string) bool { return strings.HasPrefix(label, "@") })
	if s.distro.Sysroot != "" {
		s.addViolation(newViolation(unsupported, "%s would link this builder's libraries, which %s cannot load", spec.SystemLibsVariable, s.distro.Name).
			withFixes(removeVariable(spec.SystemLibsVariable)))
	}
}
