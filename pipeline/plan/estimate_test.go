package plan

import (
	"strings"
	"testing"

	"tfwheel/internal/fakerunner"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/sysinfo"
)

func TestEstimateFollowsCoresAndMemory(t *testing.T) {
	recipe := spec.Recipe{DiskMiB: 4096, MemoryMiB: 3072, MemoryPerJobMiB: 1024, Cost: spec.Cost{CPUMinutes: 130, SerialMinutes: 10, Measured: true}}
	for _, c := range []struct {
		cores, memoryMiB int
		expected         string
	}{
		{2, 65536, "about 1h10m, 4.0 GiB of disk, 4.0 GiB of memory (measured)"},
		{12, 65536, "about 20m, 4.0 GiB of disk, 14 GiB of memory (measured)"},
		{12, 6144, "about 40m, 4.0 GiB of disk, 6.0 GiB of memory (measured)"},
		{12, 1024, "about 2h10m, 4.0 GiB of disk, 3.0 GiB of memory (measured)"},
	} {
		if actual := estimateBuild(recipe, sysinfo.Machine{Cores: c.cores, MemoryMiB: c.memoryMiB}).String(); actual != c.expected {
			t.Errorf("%d cores and %d MiB: got %q, expected %q", c.cores, c.memoryMiB, actual, c.expected)
		}
	}
}

func TestPlanMarksOnlyMeasuredReleasesAsMeasured(t *testing.T) {
	for release, expected := range map[string]string{"1.9": "(measured)", "1.15": "(estimated)", "2.6": "(estimated)"} {
		_, plan := resolve(t, fakerunner.Runner{}, options.Plan{OS: []string{"fedora28"}, TensorFlow: []string{release}})
		if text := (Summary{plan}).String(); !strings.Contains(text, "CPU-minutes "+expected) {
			t.Errorf("TensorFlow %s: %q is missing from:\n%s", release, expected, text)
		}
	}
}
