package benchmark

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"tfwheel/pipeline/check/probe"
)

// Report is the result of Run.
type Report struct {
	Rounds  int      `json:"rounds"`
	Kernels []Kernel `json:"kernels"`
}

// Kernel is one computation, with a Result for each wheel. Results[0] is the baseline.
type Kernel struct {
	Name    string   `json:"name"`
	Shape   string   `json:"shape"`
	Results []Result `json:"results"`
}

// Result is the run time of one kernel with one wheel.
type Result struct {
	Wheel   string  `json:"wheel"`
	Seconds float64 `json:"seconds"` // per call; the median of the rounds
	// Speedup is the median of the per-round ratios of the baseline's time to this wheel's time.
	// SpeedupLow and SpeedupHigh are their first and third quartiles.
	Speedup     float64 `json:"speedup"`
	SpeedupLow  float64 `json:"speedup_low"`
	SpeedupHigh float64 `json:"speedup_high"`
}

// summarizeSamples computes the statistics of samples, which are seconds per call indexed by wheel and round.
func summarizeSamples(kernel probe.Kernel, wheels []string, samples [][]float64) Kernel {
	summary := Kernel{Name: kernel.Name, Shape: kernel.Description}
	for i, wheel := range wheels {
		var ratios []float64
		for round, seconds := range samples[i] {
			ratios = append(ratios, samples[0][round]/seconds)
		}
		summary.Results = append(summary.Results, Result{
			Wheel: wheel, Seconds: computeQuantile(samples[i], 0.5),
			Speedup: computeQuantile(ratios, 0.5), SpeedupLow: computeQuantile(ratios, 0.25), SpeedupHigh: computeQuantile(ratios, 0.75),
		})
	}
	return summary
}

// computeQuantile interpolates linearly between the two nearest ranks.
func computeQuantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	rank := q * float64(len(sorted)-1)
	lower := int(rank)
	upper := min(lower+1, len(sorted)-1)
	return sorted[lower] + (rank-float64(lower))*(sorted[upper]-sorted[lower])
}

// String formats a table for each kernel.
func (r Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, kernel := range r.Kernels {
		fmt.Fprintf(table, "%s, %s\n", kernel.Name, kernel.Shape)
		for i, result := range kernel.Results {
			speedup := "baseline"
			if i > 0 {
				speedup = fmt.Sprintf("%.2fx (%.2f to %.2f)", result.Speedup, result.SpeedupLow, result.SpeedupHigh)
			}
			fmt.Fprintf(table, "  %.2f ms\t%s\t%s\n", result.Seconds*1000, speedup, result.Wheel)
		}
	}
	_ = table.Flush()
	fmt.Fprintf(&text, "Above 1x is faster. Medians of %d interleaved rounds, with the interquartile range in parentheses.\n", r.Rounds)
	return text.String()
}
