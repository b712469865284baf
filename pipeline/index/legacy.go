package index

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
)

// legacyInfo is tensorflow-build-s2i's build_info.json, a flat object of strings.
type legacyInfo map[string]string

var (
	legacyKeyPattern   = regexp.MustCompile(`"([\w.]+)":\s*"`)
	legacyOSPattern    = regexp.MustCompile(`^(Fedora|CentOS|Red Hat)\b.* release (\d+)(\.\d+)?`)
	legacyTitlePattern = regexp.MustCompile(`^([a-z]+\d[\d.]*)/`)
	legacyGlibcPattern = regexp.MustCompile(`\d+\.\d+$`)

	machineFlagPattern = regexp.MustCompile(`(?:^|[\s='"])(-m[\w.=-]+)`)
	// implicitISAPattern matches the flags that enable instruction sets without naming them.
	// tensorflow-build-s2i's images set CC_OPT_FLAGS, which --config=opt uses, to -march=native.
	implicitISAPattern = regexp.MustCompile(`-march=native|--config[= ](opt|native|avx)`)
)

// parseLegacyInfo uses no JSON parser, because tensorflow-build-s2i did not escape quotes.
func parseLegacyInfo(data []byte) legacyInfo {
	info, text := legacyInfo{}, string(data)
	keys := legacyKeyPattern.FindAllStringSubmatchIndex(text, -1)
	for index, key := range keys {
		end := len(text)
		if index+1 < len(keys) {
			end = keys[index+1][0]
		}
		info[text[key[2]:key[3]]] = strings.TrimSpace(strings.TrimRight(text[key[1]:end], "\",} \t\r\n"))
	}
	return info
}

// matchesEntry is false for the build_info of another wheel: parallel jobs could upload to each other's releases.
func (l legacyInfo) matchesEntry(entry Entry) bool {
	return entry.Python != "" && slices.ContainsFunc([]string{"Python_version", "PYTHON_VERSION", "NB_PYTHON_VER"},
		func(key string) bool { return hasVersionPrefix(l[key], entry.Python) })
}

func (e *Entry) applyLegacyInfo(rules *matrix.Rules, info legacyInfo, releaseTitle string) {
	distro, _ := findDistro(rules, info.inferOSName(releaseTitle))
	distro.Glibc = cmp.Or(legacyGlibcPattern.FindString(info["GLIBC_VER"]), distro.Glibc)
	e.setDistro(distro)
	e.setCPU(info.inferCPU(rules))
	e.CUDA = artifact.GetCUDAVersion(info)
}

func (l legacyInfo) inferOSName(releaseTitle string) string {
	if match := legacyOSPattern.FindStringSubmatch(l["OS_VER"]); match != nil {
		if match[1] == "Red Hat" {
			return "rhel" + match[2] + match[3]
		}
		return strings.ToLower(match[1]) + match[2]
	}
	if match := legacyTitlePattern.FindStringSubmatch(releaseTitle); match != nil {
		return match[1]
	}
	return ""
}

// inferCPU returns the lowest target that covers the flags of the Bazel command. The other fields, including
// march, describe the build machine. They are an upper bound, because the wheel was imported on that machine.
func (l legacyInfo) inferCPU(rules *matrix.Rules) spec.CPU {
	if command := l["CUSTOM_BUILD"]; command != "" && !implicitISAPattern.MatchString(command) {
		flags := []string{"--copt=-msse2"}
		for _, match := range machineFlagPattern.FindAllStringSubmatch(command, -1) {
			flags = append(flags, "--copt="+match[1])
		}
		if plan, err := rules.Resolve(matrix.Request{BazelArgs: strings.Join(flags, " "), Force: true}, matrix.ResolveInputs{}); err == nil {
			return plan.Build.CPU
		}
	}
	builderFlags := strings.Fields(l["CPUINFO_FLAGS"])
	level, _ := rules.FindBestCPU(builderFlags)
	_, _, model, err := rules.ResolveTarget("", "", l["march"])
	if err == nil && level.Name != "" && len(model.MissingFeatures(builderFlags)) == 0 && len(level.MissingFeatures(model.Features)) == 0 {
		return model
	}
	return level
}
