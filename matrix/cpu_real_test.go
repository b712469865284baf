//go:build real

package matrix_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix"
)

var enabledFlag = regexp.MustCompile(`(?m)^\s+(-m\S+)\s+\[enabled\]`)

// listEnabledOptions returns the -m options that flags enable in this machine's gcc.
func listEnabledOptions(t *testing.T, flags []string) []string {
	t.Helper()
	out, err := exec.Command("gcc", append([]string{"-Q", "--help=target"}, flags...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("gcc %s: %v\n%s", flags, err, out)
	}
	var on []string
	for _, match := range enabledFlag.FindAllStringSubmatch(string(out), -1) {
		// The -mavx256-split options only affect tuning.
		if !strings.HasPrefix(match[1], "-mavx256-split") {
			on = append(on, match[1])
		}
	}
	if !slices.Contains(on, "-msse2") {
		t.Fatalf("gcc printed no flags:\n%s", out)
	}
	return on
}

func TestRealIndividualFlagsEqualTheLevels(t *testing.T) {
	for _, level := range []string{"x86-64-v2", "x86-64-v3", "x86-64-v4"} {
		single := mustResolveBuild(t, "--os fedora28 --cpu "+level).CPU.Flags
		if diff := cmp.Diff(listEnabledOptions(t, []string{"-march=" + level}), listEnabledOptions(t, single)); len(single) == 1 || diff != "" {
			t.Errorf("%s is not %q:\n%s", level, single, diff)
		}
	}
}

// generatedInstructionFlag matches the instruction sets that a compiler uses without intrinsics.
var generatedInstructionFlag = regexp.MustCompile(`^-m(s?sse|avx|fma|f16c|xop|tbm|bmi|lzcnt|popcnt|movbe|gfni|3dnow|apx)`)

func TestRealEveryMarchNameRunsItsTarget(t *testing.T) {
	version, err := exec.Command("gcc", "-dumpfullversion").Output()
	if err != nil {
		t.Fatal(err)
	}
	host := withHost(newCheckoutInputs("0.1.0"), "linux", "2.36", strings.TrimSpace(string(version)), "")
	diagnostic, _ := exec.Command("gcc", "-march=invalid", "-xc", "-E", "/dev/null").CombinedOutput()
	_, list, _ := strings.Cut(string(diagnostic), "switch are: ")
	list, _, _ = strings.Cut(list, " native")
	names := strings.Fields(list)
	if !slices.Contains(names, "core2") {
		t.Fatalf("gcc listed no -march names:\n%s", diagnostic)
	}
	for _, name := range names {
		target := mustResolve(t, "--bazel-args=--copt=-march="+name, host).Build.CPU
		available := listEnabledOptions(t, []string{"-march=" + name})
		for _, flag := range listEnabledOptions(t, target.Flags) {
			if generatedInstructionFlag.MatchString(flag) && !slices.Contains(available, flag) {
				t.Errorf("-march=%s selects %s, which enables %s", name, target.Name, flag)
			}
		}
	}
}

func TestRealCompilerAcceptsEveryTarget(t *testing.T) {
	version, err := exec.Command("gcc", "-dumpfullversion").Output()
	if err != nil {
		t.Fatal(err)
	}
	host := withHost(newCheckoutInputs("0.1.0"), "linux", "2.36", strings.TrimSpace(string(version)), "")
	resolvedCount := 0
	for _, cpu := range fullListing.CPUs {
		if resolution, err := rules.Resolve(matrix.Request{CPU: cpu}, host); err == nil {
			listEnabledOptions(t, resolution.Build.CPU.Flags)
			resolvedCount++
		}
	}
	if resolvedCount < 15 {
		t.Errorf("only %d targets resolved for gcc %s", resolvedCount, version)
	}
}
