package matrix

import (
	"cmp"
	"regexp"
	"strings"

	"tfwheel/matrix/spec"
)

// noLabel is the label that keeps a wheel's stock name and metadata.
const noLabel = "none"

// Package names become arguments of a package manager, and system packages pass through a Dockerfile's shell.
var (
	systemPackage = regexp.MustCompile(`^[A-Za-z0-9][\w.+:=~-]*$`)
	pipPackage    = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*(\[[\w,. -]+\])?( *(===?|[<>]=?|[~!]=) *[0-9][\w.*+!-]*( *,)?)*$`)
	imageName     = regexp.MustCompile(`^[A-Za-z0-9][\w./:@-]*$`)
	bazelTarget   = regexp.MustCompile(`^-?(@[\w.-]*)?//[\w./:*+@-]*$`)
	localVersion  = regexp.MustCompile(`^\+?[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$`)
)

// validateOptions validates the fields of the request that do not depend on the rules.
func (s *resolver) validateOptions() {
	req := s.request
	s.requireMatch(systemPackage, "--system-package %q is not a single package name, such as zlib-devel", req.SystemPackages...)
	s.requireMatch(pipPackage, "--pip-package %q is not a single requirement, such as numpy or 'numpy<1.19'", req.PipPackages...)
	s.requireMatch(bazelTarget, "--test-target %q is not a Bazel target, such as //tensorflow/core/...", req.TestTargets...)
	for _, image := range []string{req.BaseImage, req.BuilderImage, req.CUDAImage} {
		if image != "" {
			s.requireMatch(imageName, "%q is not an image reference, such as docker.io/library/fedora:28", image)
		}
	}
	if req.Label != "" {
		s.requireMatch(localVersion, "--label %q is invalid: use letters and digits joined by dots, or none", req.Label)
	}
	s.check = spec.CheckLevel(cmp.Or(strings.ToLower(strings.TrimSpace(req.Check)), string(spec.CheckFull)))
	if s.check != spec.CheckStatic && s.check != spec.CheckSmoke && s.check != spec.CheckFull {
		levels := []string{string(spec.CheckStatic), string(spec.CheckSmoke), string(spec.CheckFull)}
		s.addViolation(newUnknownValueViolation("check level", req.Check, levels, func(r *Request, v string) { r.Check = v }))
	}
}

func (s *resolver) requireMatch(expected *regexp.Regexp, format string, values ...string) {
	for _, value := range values {
		if !expected.MatchString(value) {
			s.addViolation(newViolation(malformed, format, value))
		}
	}
}
