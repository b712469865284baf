package benchmark

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/check/probe"
	"tfwheel/pipeline/check/probe/probetest"
	"tfwheel/pipeline/venv"
	"tfwheel/pipeline/wheel/wheeltest"
)

func TestRun(t *testing.T) {
	t.Parallel()
	path := wheeltest.Write(t, probetest.WheelName, probetest.NewFakeTensorFlow(t))
	options := Options{
		Python: func(string) (string, error) { return testenv.InstallPython("3.6") },
		Rounds: 2, WorkDir: t.TempDir(), Pip: venv.Index{URL: t.TempDir()},
	}
	assertValidReport(t, testenv.Must(Run(t.Context(), []string{path, path}, options))(t), 2)
	if entries, _ := os.ReadDir(options.WorkDir); len(entries) > 0 {
		t.Errorf("WorkDir still contains %v", entries)
	}

	for expected, wheels := range map[string][]string{"two or more": {path}, "truncated": {path, wheeltest.Save(t, probetest.WheelName, nil)}} {
		if _, err := Run(t.Context(), wheels, options); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func assertValidReport(t *testing.T, report Report, wheelCount int) {
	t.Helper()
	if len(report.Kernels) != 2 {
		t.Fatalf("got %+v, expected 2 kernels", report)
	}
	for _, kernel := range report.Kernels {
		if len(kernel.Results) != wheelCount || kernel.Results[0].Speedup != 1 {
			t.Errorf("got %+v, expected %d results and a baseline speedup of 1", kernel, wheelCount)
		}
		for _, r := range kernel.Results {
			if r.Seconds <= 0 || r.SpeedupLow <= 0 || r.SpeedupLow > r.Speedup || r.Speedup > r.SpeedupHigh {
				t.Errorf("got %+v, expected positive values and ordered quartiles", r)
			}
		}
	}
}

func TestReportFormats(t *testing.T) {
	// The machine slows down in the last two rounds, for both wheels.
	samples := [][]float64{{0.012, 0.012, 0.012, 0.024, 0.024}, {0.012, 0.006, 0.004, 0.006, 0.004}}
	kernel := summarizeSamples(probe.Kernel{Name: "matmul", Description: "8x8"}, []string{"stock.whl", "v3.whl"}, samples)
	report := Report{Rounds: 5, Kernels: []Kernel{kernel}}
	expected := `matmul, 8x8
  12.00 ms  baseline              stock.whl
  6.00 ms   3.00x (2.00 to 4.00)  v3.whl
Above 1x is faster. Medians of 5 interleaved rounds, with the interquartile range in parentheses.
`
	if diff := cmp.Diff(expected, report.String()); diff != "" {
		t.Error(diff)
	}
	if got := string(testenv.Must(json.Marshal(report))(t)); !strings.Contains(got, `{"wheel":"v3.whl","seconds":0.006,"speedup":3,"speedup_low":2,"speedup_high":4}`) {
		t.Errorf("got %s", got)
	}
}
