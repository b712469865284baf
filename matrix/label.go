package matrix

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
)

// computeVariant hashes every difference between build and the default for its distro and CPU. The prefixes of the
// differences are part of the hash, so changing one changes released labels.
func (s *resolver) computeVariant(build spec.Build) string {
	differences := s.differences
	if source := build.Source; source.Digest != "" {
		differences = append(differences, "tree "+source.Digest)
	} else if !source.Release {
		differences = append(differences, "source "+source.Repo+" "+source.Ref+" "+source.Commit)
	}
	for _, patch := range build.UserPatches() {
		differences = append(differences, "patch "+patch.SHA256, patch.Diff)
	}
	for _, name := range slices.Sorted(slices.Values(s.request.SystemPackages)) {
		differences = append(differences, "system package "+name)
	}
	for _, name := range slices.Sorted(slices.Values(s.request.PipPackages)) {
		differences = append(differences, "pip package "+name)
	}
	if s.compilerName != "" {
		differences = append(differences, "compiler "+s.compilerName)
	}
	if host := s.inputs.Host; host != nil && host.GLIBCXX != "" && build.Distro.Sysroot == "" {
		differences = append(differences, "libstdc++ "+host.GLIBCXX)
	}
	if len(differences) == 0 {
		return ""
	}
	return spec.HashVariant(differences)
}

// hashBranchVariant returns the value of Build.BranchVariant.
func (s *resolver) hashBranchVariant(build spec.Build) string {
	source := build.Source
	if isCommit := source.Ref != "" && strings.HasPrefix(source.Commit, source.Ref); isCommit || !source.IsMutableRef() {
		return ""
	}
	build.Source.Commit = ""
	return s.computeVariant(build)
}

func selectLabel(build spec.Build, requestedLabel string) string {
	if strings.EqualFold(requestedLabel, noLabel) {
		return ""
	}
	return spec.NormalizeLabel(cmp.Or(requestedLabel, build.DefaultLabel()))
}

var variantSuffix = regexp.MustCompile(`\.h[0-9a-f]{7}$`)

// ParseLabel returns the distro and CPU target of a default label. spec.ParseLabelCUDA returns its CUDA version.
func (r *Rules) ParseLabel(label string) (os, cpu string, ok bool) {
	label = spec.CUDALabelPattern.ReplaceAllString(variantSuffix.ReplaceAllString(spec.NormalizeLabel(label), ""), "")
	for _, distro := range r.data.Distros {
		rest, hasPrefix := strings.CutPrefix(label, spec.NormalizeLabel(distro.Name)+".")
		if !hasPrefix {
			continue
		}
		if row := findRow(r.data.CPUs, func(c *cpuRow) bool { return spec.NormalizeLabel(spec.ShortCPUName(c.Name)) == rest }); row != nil {
			return distro.Name, row.Name, true
		}
	}
	return "", "", false
}
