//go:build real

package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/benchmark"
)

func TestRealBazelVersionsAcceptFlags(t *testing.T) {
	for _, version := range []string{tensorFlow19Bazel, "0.26.1", "2.0.0", "4", "6", "7"} {
		t.Run(version, func(t *testing.T) {
			f := newFixture(t, oldPython, currentPython)
			remote, stop, err := testenv.StartNginx(filepath.Join(f.dir, "nginx"), "127.0.0.1", "")
			f.requireNoError(err)
			defer stop()
			f.setFlag("--remote-cache", remote)
			f.assertBazelWorks(version)
			f.assertProgressCountsHits()
		})
	}
}

func TestRealPython27(t *testing.T) {
	testenv.Must(testenv.InstallExecutable("qemu-x86_64"))(t)
	f := newFixture(t, "2.7")
	c := f.buildWheel()
	f.assertChecksPassed(f.readInfo(c), "import", "training", "oldest cpu")
	f.assertContains(c.Wheel, "cp27-cp27mu")
}

func TestRealBenchMeasuresV3SpeedupOverV1(t *testing.T) {
	f := newFixture(t, currentPython)
	f.addNumPyForV1()
	cells := f.buildCells("--cpu", "x86-64-v1,x86-64-v3", "--check", "static")
	output := f.runCommand(0, "bench", cells[0].Wheel, cells[1].Wheel, "--json", "--pip-index", f.wheelDir, "--rules", getMiniatureRules()).stdout
	var report benchmark.Report
	f.requireNoError(json.Unmarshal([]byte(output), &report))
	f.assertContains(report.String(), "matmul", "convolution", ".v1.", ".v3.")
	t.Log(report)
	// The miniature's matmul uses vectors of 4 floats for v1 and of 8 for v3.
	const minSpeedup = 1.2
	if !slices.ContainsFunc(report.Kernels, func(kernel benchmark.Kernel) bool {
		return strings.Contains(kernel.Name, "matmul") && kernel.Results[1].Speedup >= minSpeedup
	}) {
		t.Errorf("the v3 wheel's matmul is not at least %.1f times as fast as the v1 wheel's", minSpeedup)
	}
}
