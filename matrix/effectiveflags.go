package matrix

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/process"
)

// The effective flags are those of the rules, of --bazel-args and of every rc file. The functions in
// this file apply the same validation to all of them.

const (
	userOrigin        = "--bazel-args"
	rulesOrigin       = "--rules"
	storedOrigin      = "build_info"
	wheelNameVariable = "WHEEL_NAME"
)

// buildVariable matches the variables that TensorFlow's repository rules read.
var buildVariable = regexp.MustCompile(`^(TF2?|HERMETIC|ML_WHEEL|LOCAL_CUDA|LOCAL_CUDNN|LOCAL_NCCL)_`)

type ownedVariableRow struct {
	Pattern pattern `yaml:"pattern"`
	Advice  string  `yaml:"advice"`
	Source  string  `yaml:"source"`
}

func (r *Rules) findOwnedVariable(name string) *ownedVariableRow {
	return findRow(r.data.OwnedVariables, func(row *ownedVariableRow) bool { return row.Pattern.matches(name) })
}

// applyEffectiveFlags validates flags and the flags of rc against build, and sets its InputPaths and
// ExternalFlags. It returns the flags of rc.
func (s *resolver) applyEffectiveFlags(build *spec.Build, flags []bazelFlag, rc BazelRC) []bazelFlag {
	rcFlags, printed := s.rules.expandRC(rc, build)
	for _, flag := range slices.Concat(flags, rcFlags, printed) {
		if violation := s.rules.findCredentials(flag.name+" in "+flag.origin, flag.text); violation != nil {
			s.addViolation(violation)
			return nil
		}
	}
	for _, flag := range slices.Concat(flags, rcFlags) {
		s.validateVariable(build, flag)
		if flag.origin != userOrigin { // resolveCPU has validated those
			s.validateInstructions(build.CPU, flag)
		}
	}

	recipe := &build.Recipe
	recipe.ExternalFlags = nil
	for _, flag := range rcFlags {
		if path.IsAbs(flag.origin) && flag.effect != effectNone {
			recipe.ExternalFlags = append(recipe.ExternalFlags, flag.text)
		}
	}
	imports := mapSlice(rc.imports, func(file string) spec.InputPath { return spec.InputPath{Path: file, Scope: spec.ScopeFile} })
	var variables []string // those of --configure reach repository rules as --repo_env does
	for _, name := range slices.Sorted(maps.Keys(recipe.Env)) {
		if value := recipe.Env[name]; value != build.Compiler.Path && strings.Contains(value, "/") {
			variables = append(variables, "--repo_env="+name+"="+value)
		}
	}
	otherFlags := slices.Concat(rcFlags, s.rules.classifyFlags(variables, rulesOrigin))
	recipe.InputPaths = nil
	for _, input := range slices.Concat(imports, s.rules.findInputPaths(flags, true), s.rules.findInputPaths(otherFlags, false)) {
		if input.Path != build.Compiler.Path && !slices.Contains(recipe.InputPaths, input) {
			recipe.InputPaths = append(recipe.InputPaths, input)
		}
	}
	return rcFlags
}

// validateVariable rejects a flag that gives one of tfwheel's variables another value than build has.
func (s *resolver) validateVariable(build *spec.Build, flag bazelFlag) {
	name, value, ok := flag.getVariable()
	if !ok {
		return
	}
	recipeValue, isSet := build.Recipe.Env[name]
	if on, isSwitch := parseSwitch(value); isSet && (value == recipeValue || isSwitch && formatSwitch(on) == recipeValue) {
		return
	}
	if row := s.rules.findOwnedVariable(name); row != nil {
		s.addViolation(newViolation(unsupported, "%s in %s sets %s, which tfwheel sets itself: %s", flag.text, flag.origin, name, row.Advice))
	} else if isSet && flag.origin == userOrigin { // upstream's configs set these variables too: --config=xla sets TF_ENABLE_XLA
		s.addViolation(newViolation(unsupported, "%s in %s contradicts tfwheel's %s=%s: use --configure %s=%s", flag.text, flag.origin, name, recipeValue, name, value))
	}
}

// validateInstructions rejects a flag that enables instructions which cpu does not support.
func (s *resolver) validateInstructions(cpu spec.CPU, flag bazelFlag) {
	if flag.effect == effectNone {
		return
	}
	if nativeFlag.MatchString(flag.text) {
		s.addViolation(newViolation(unsupported, "%s in %s depends on the build machine: remove it, and use --cpu native", flag.text, flag.origin))
		return
	}
	var requirements cpuRequirements
	for _, option := range flag.findMachineOptions() {
		s.addMachineOption(&requirements, option, flag.text)
	}
	if missing := spec.Difference(requirements.features, cpu.Features); len(missing) > 0 {
		s.addViolation(newViolation(unsupported, "%s in %s would use %s, which %s does not support: remove it, or raise --cpu", flag.text, flag.origin, strings.Join(missing, ", "), cpu.Name))
	}
}

// applyAllFlags is the last step of resolving a recipe, so that the label follows every source of flags.
func (s *resolver) applyAllFlags(build *spec.Build) {
	ruleFlags := s.applyRuleOverrides(build)
	userFlags := s.rules.classifyFlags(slices.Concat(s.userFlags, build.Recipe.RunFlags), userOrigin)
	rcFlags := s.applyEffectiveFlags(build, slices.Concat(ruleFlags, userFlags), s.inputs.BazelRC)
	for _, flag := range slices.Concat(userFlags, rcFlags) {
		s.validateUsable(build, flag)
	}
	for _, flag := range build.Recipe.ExternalFlags {
		s.differences = append(s.differences, "rc "+flag)
	}
}

// applyRuleOverrides returns the flags that the user's rules add to the built-in recipes. Where those
// rules change the flags or variables of a built-in release, the wheel is a variant.
func (s *resolver) applyRuleOverrides(build *spec.Build) []bazelFlag {
	if slices.Equal(s.rules.builtInRecipes, s.rules.data.Recipes) {
		return nil
	}
	collect := func(rows []*recipeRow) (flags, variables []string) {
		env := map[string]string{}
		for _, row := range rows {
			if row.When.matches(&s.selection) {
				maps.Copy(env, row.Env)
				flags = append(flags, row.Flags...)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(env)) {
			variables = append(variables, name+"="+env[name])
		}
		return flags, variables
	}
	builtInFlags, builtInVariables := collect(s.rules.builtInRecipes)
	flags, variables := collect(s.rules.data.Recipes)
	if violation := s.rules.findCredentials(rulesOrigin, variables...); violation != nil {
		s.addViolation(violation)
	}
	if slices.Contains(s.rules.builtInReleases, s.release.getKey()) {
		before, after := slices.Concat(builtInFlags, builtInVariables), slices.Concat(flags, variables)
		changes := slices.Concat(spec.Difference(after, before), mapSlice(spec.Difference(before, after), func(text string) string { return "without " + text }))
		for _, text := range changes {
			if s.rules.classifyFlag(strings.TrimPrefix(text, "without "), rulesOrigin).effect != effectNone {
				s.differences = append(s.differences, "rules "+text)
			}
		}
	}
	added := slices.DeleteFunc(flags, func(flag string) bool { return slices.Contains(builtInFlags, flag) })
	return s.rules.classifyFlags(mapSlice(added, func(flag string) string { return expandPlaceholders(flag, build) }), rulesOrigin)
}

// reviseBuild returns a stored Build with the InputPaths and ExternalFlags that follow from flags and rc.
func (r *Rules) reviseBuild(build spec.Build, flags []string, rc BazelRC) (spec.Build, error) {
	s := r.newResolver(Request{Force: true}, ResolveInputs{})
	s.applyEffectiveFlags(&build, r.classifyFlags(flags, storedOrigin), rc)
	if violation := s.findBlockingViolation(); violation != nil {
		return build, violation.toError()
	}
	return build, nil
}

// WithBazelRC validates the current rc files against a stored Build, and returns a copy that matches them.
func (r *Rules) WithBazelRC(build spec.Build, rc BazelRC) (spec.Build, error) {
	cpuFlags := wrapInCopts(build.CPU.Flags)
	flags := slices.DeleteFunc(slices.Clone(build.Recipe.Flags), func(flag string) bool { return slices.Contains(cpuFlags, flag) })
	revised, err := r.reviseBuild(build, slices.Concat(flags, build.Recipe.RunFlags), rc)
	if err != nil {
		return spec.Build{}, err
	}
	if !slices.Equal(revised.Recipe.ExternalFlags, build.Recipe.ExternalFlags) {
		revised = revised.WithVariant(spec.HashStrings(revised.Recipe.ExternalFlags))
	}
	return revised, nil
}

// VerifyBazelRC rejects rc files that build's label or keys do not cover. The builder calls it with the
// patched tree and its own system files, which the resolver may not have seen.
func (r *Rules) VerifyBazelRC(build spec.Build, rc BazelRC) error {
	actual, err := r.reviseBuild(build, nil, rc)
	if err != nil {
		return err
	}
	if flags := spec.Difference(actual.Recipe.ExternalFlags, build.Recipe.ExternalFlags); len(flags) > 0 {
		return newViolation(unsupported, "an rc file outside the source tree (such as %s) adds %s, which is not in the label: move it to --bazel-args",
			spec.SystemRCFiles[0], process.Quote(flags...)).toError()
	}
	for _, input := range actual.Recipe.InputPaths {
		if !slices.Contains(build.Recipe.InputPaths, input) {
			return newViolation(unsupported, "an rc file names %s, which is not in the cache keys: move that flag to --bazel-args", input.Path).toError()
		}
	}
	return nil
}

// validateUsable rejects a flag that the selected Bazel or TensorFlow does not support, or that contradicts the
// label.
func (s *resolver) validateUsable(build *spec.Build, flag bazelFlag) {
	if build.CUDA != nil && flag.text == "--config=cuda" || slices.Contains(s.recipeFlags, flag.text) {
		return
	}
	for _, row := range s.rules.data.UnusableFlags {
		if row.When.matches(&s.selection) && row.Pattern.matches(flag.text) {
			location := ""
			if flag.origin != userOrigin {
				location = " in " + flag.origin
			}
			s.addViolation(newViolation(knownToFail, "%s%s does not work with TensorFlow %s and Bazel %s: %s", flag.text, location, s.tensorflow, s.bazel, row.Advice).
				withFixes(removeFlag(flag.text)))
		}
	}
}

var wheelName = regexp.MustCompile(`^[A-Za-z0-9]\w*$`)

// applyWheelName sets the wheel's name from WHEEL_NAME in userFlags, in releases that support it.
func (s *resolver) applyWheelName(build *spec.Build) {
	if build.Recipe.Era != spec.EraWheel {
		return
	}
	name := build.Wheel.Name
	otherFlags := slices.DeleteFunc(slices.Clone(s.userFlags), func(text string) bool {
		variable, value, ok := s.rules.classifyFlag(text, userOrigin).getVariable()
		if ok = ok && variable == wheelNameVariable; ok {
			name = value
		}
		return ok
	})
	if name == build.Wheel.Name {
		return
	}
	if !wheelName.MatchString(name) {
		s.addViolation(newViolation(malformed, "%s=%q in --bazel-args is not a name such as tensorflow_cpu", wheelNameVariable, name))
	}
	build.Wheel.Name, s.userFlags = name, otherFlags
	s.differences = append(s.differences, "wheel "+name)
}
