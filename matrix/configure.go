package matrix

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tfwheel/matrix/spec"
)

// The configure variables that the resolver interprets.
const (
	optFlagsVariable     = "CC_OPT_FLAGS"
	clangVariable        = "TF_NEED_CLANG"
	pythonURLVariable    = "HERMETIC_PYTHON_URL"
	pythonSHA256Variable = "HERMETIC_PYTHON_SHA256"
)

var (
	variableName = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
	// builderVariable matches the variables that the builder sets, and those that would add flags or tools without
	// validation.
	builderVariable = regexp.MustCompile(`^(PATH|HOME|CC|CXX|LD_\w+|PYTHON\w*|BAZEL_\w+|\w*FLAGS|TF_CUDA_PATHS|CUDA_TOOLKIT_PATH|(CUDNN|NCCL|TENSORRT)_(INSTALL|HDR)_PATH)$`)
)

func parseSwitch(value string) (on, ok bool) {
	switch strings.ToLower(value) {
	case "1", "y", "yes", "t", "true", "on":
		return true, true
	case "0", "n", "no", "f", "false", "off":
		return false, true
	}
	return false, false
}

func formatSwitch(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

func cutAssignment(assignment string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(assignment, "=")
	return strings.ToUpper(strings.TrimSpace(name)), strings.TrimSpace(value), ok
}

func removeAssignment(variables []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(variables), func(assignment string) bool {
		other, _, _ := cutAssignment(assignment)
		return other == name
	})
}

// resolveConfigure parses --configure, and applies the variables that select the compiler or its flags.
func (s *resolver) resolveConfigure() {
	s.variables = map[string]string{}
	for _, assignment := range s.request.Configure {
		name, value, ok := cutAssignment(assignment)
		if previous, repeated := s.variables[name]; repeated && previous != value {
			s.addViolation(newViolation(malformed, "--configure sets %s to both %q and %q: remove one", name, previous, value))
		}
		if !ok || value == "" || !variableName.MatchString(name) || strings.ContainsFunc(value, unicode.IsControl) {
			s.addViolation(newViolation(malformed, "--configure %q is not NAME=VALUE, such as TF_NEED_GCP=1", assignment))
		}
		s.variables[name] = value
	}
	s.validatePythonArchive()
	// configure would apply these flags only under --config=opt.
	s.userFlags = append(s.userFlags, wrapInCopts(strings.Fields(s.variables[optFlagsVariable]))...)
	delete(s.variables, optFlagsVariable)
	if clang, ok := parseSwitch(s.variables[clangVariable]); ok {
		s.compilerName = map[bool]string{true: "clang", false: "gcc"}[clang]
	}
}

// validatePythonArchive rejects an interpreter URL that would leak credentials into build_info, or
// whose content could change without changing a cache key.
func (s *resolver) validatePythonArchive() {
	switch url := s.variables[pythonURLVariable]; {
	case repoCredentials.MatchString(url):
		s.addViolation(newViolation(malformed, "--configure %s contains credentials, which would be stored in build_info", pythonURLVariable))
	case url != "" && s.variables[pythonSHA256Variable] == "":
		s.addViolation(newViolation(malformed, "--configure %s requires --configure %s", pythonURLVariable, pythonSHA256Variable))
	}
}

// applyFeatures enables or disables each feature of the release, with the variables and flags of its row.
func (s *resolver) applyFeatures(recipe *spec.Recipe) {
	for _, feature := range s.rules.data.Features {
		if !feature.TensorFlow.Contains(s.tensorflow) {
			continue
		}
		if !feature.Requires.matches(&s.selection) {
			feature = new(*feature)
			feature.Default, feature.FixedReason = false, cmp.Or(feature.UnavailableReason, "the requirements of that feature are not met")
		}
		requested := s.consumeFeatureVariables(feature)
		on := requested || feature.AlwaysOnReason != ""
		for _, name := range feature.Variables {
			recipe.Env[name] = formatSwitch(on)
		}
		if on {
			recipe.Features = append(recipe.Features, feature.Name)
			recipe.Flags = append(recipe.Flags, feature.With...)
		} else {
			recipe.Flags = append(recipe.Flags, feature.Without...)
		}
		if requested != feature.Default {
			s.differences = append(s.differences, "feature "+feature.Name)
		}
	}
	slices.Sort(recipe.Features)
}

// consumeFeatureVariables reports whether feature is requested, and removes its variables from s.variables.
func (s *resolver) consumeFeatureVariables(feature *featureRow) bool {
	requested, setBy := feature.Default, ""
	for _, name := range feature.Variables {
		value, isSet := s.variables[name]
		if !isSet {
			continue
		}
		delete(s.variables, name)
		switch on, ok := parseSwitch(value); {
		case !ok:
			s.addViolation(newViolation(malformed, "--configure %s accepts 0 or 1, not %q", name, value))
		case setBy != "" && on != requested:
			s.addViolation(newViolation(malformed, "--configure sets %s and %s to different values, but they control the same feature: remove one", setBy, name))
		case !on && feature.AlwaysOnReason != "":
			s.warnings = append(s.warnings, fmt.Sprintf("TensorFlow %s ignores %s=%s: %s", s.tensorflow, name, value, feature.AlwaysOnReason))
		case on != feature.Default && feature.FixedReason != "":
			s.addViolation(newViolation(unsupported, "TensorFlow %s does not support %s=%s: %s", s.tensorflow, name, value, feature.FixedReason).
				withFixes(removeVariable(name)))
		default:
			requested, setBy = on, name
		}
	}
	return requested
}

// applyVariables adds the remaining --configure variables to recipe. The release reads those in supported.
func (s *resolver) applyVariables(recipe *spec.Recipe, supported []string) {
	for _, name := range slices.Sorted(maps.Keys(s.variables)) {
		value := s.variables[name]
		recipeValue, isSet := recipe.Env[name]
		if on, ok := parseSwitch(value); isSet && (value == recipeValue || ok && formatSwitch(on) == recipeValue) {
			continue
		}
		if isSet || builderVariable.MatchString(name) {
			s.addViolation(newViolation(unsupported, "--configure cannot set %s=%s: tfwheel derives that variable from the other flags", name, value).
				withFixes(removeVariable(name)))
			continue
		}
		if !slices.Contains(supported, name) {
			s.addViolation(newViolation(knownToFail, "TensorFlow %s ignores %s%s", s.tensorflow, name, s.rules.formatVariableHint(name)).withFixes(removeVariable(name)))
		}
		recipe.Env[name] = value
		s.differences = append(s.differences, "variable "+name+"="+value)
	}
}

// formatVariableHint returns the releases that read the variable name, or else a spelling suggestion.
func (r *Rules) formatVariableHint(name string) string {
	var all, ranges []string
	for _, feature := range r.data.Features {
		all = append(all, feature.Variables...)
		if slices.Contains(feature.Variables, name) && feature.FixedReason == "" {
			ranges = append(ranges, feature.TensorFlow.String())
		}
	}
	if len(ranges) > 0 {
		return ", which applies to " + strings.Join(ranges, ", ")
	}
	return formatSuggestion(name, all)
}
