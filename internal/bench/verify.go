package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
)

// buildInfo is the build configuration compiled into a wheel's library.
type buildInfo map[string]string

func (info buildInfo) getCPULevel() string {
	switch {
	case strings.Contains(info["isa"], "AVX2"):
		return "x86-64-v3"
	case strings.Contains(info["isa"], "SSE4.2"):
		return "x86-64-v2"
	default:
		return "x86-64-v1"
	}
}

func (info buildInfo) verifyMatches(c cell, patched bool) error {
	greeting := originalGreeting
	if patched {
		greeting = patchedGreeting
	}
	if !strings.HasPrefix(info["python"], c.python+".") || info.getCPULevel() != c.cpu || info["greeting"] != greeting {
		return fmt.Errorf("the wheel for %s with the greeting %q was compiled for %s %s with %q", c, greeting, info["python"], info.getCPULevel(), info["greeting"])
	}
	return nil
}

// verifyWheel rejects a measurement made with a stale wheel or with skipped checks. It is not timed.
func verifyWheel(wheel string, checks []artifact.Check, c cell, patched bool) error {
	for _, name := range []string{artifact.CheckImport, "oldest cpu"} {
		if !slices.ContainsFunc(checks, func(c artifact.Check) bool { return c.Name == name && c.Status == artifact.Passed }) {
			return fmt.Errorf("%s did not pass the check %q: %v", wheel, name, checks)
		}
	}
	found, err := testenv.ReadBuildInfo(wheel, c.python)
	if err != nil {
		return err
	}
	return buildInfo(found).verifyMatches(c, patched)
}

// findOnlyFile returns the only file in dir that matches pattern.
func findOnlyFile(dir, pattern string) (string, error) {
	found, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(found) != 1 {
		return "", fmt.Errorf("%s contains %d files that match %s, expected 1", dir, len(found), pattern)
	}
	return found[0], nil
}
