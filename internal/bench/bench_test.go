package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// A change to the miniature should break this test, rather than a running benchmark.
func TestWorkload(t *testing.T) {
	var listings [2]fsutil.Listing
	var dir string
	for i := range listings {
		dir = filepath.Join(t.TempDir(), "source")
		if err := generateWorkload(dir, defaultFiles); err != nil {
			t.Fatal(err)
		}
		listings[i] = testenv.Must(fsutil.Scanner{}.ListFiles(dir))(t)
	}
	if listings[0].Digest() != listings[1].Digest() {
		t.Error("two workloads differ")
	}
	var fileCount, pythonFileCount float64
	for name := range listings[0] {
		if strings.HasSuffix(name, ".cc") && !strings.HasSuffix(name, "_test.cc") {
			fileCount++
			if strings.Contains(name, "wrap") {
				pythonFileCount++
			}
		}
	}
	if share := pythonFileCount / fileCount; share < 0.025 || share > 0.035 {
		t.Errorf("%v of %v files include Python's headers, expected about 3%%", pythonFileCount, fileCount)
	}
	if err := (process.Command{Args: []string{"patch", "-p1"}, Dir: dir, Stdin: strings.NewReader(greetingPatch)}).Run(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestStaleWheelsAreRejected(t *testing.T) {
	found := buildInfo{"python": "3.10.4", "greeting": patchedGreeting, "isa": "['SSE2', 'SSE4.2']"}
	if err := found.verifyMatches(cell{"3.10", "x86-64-v2"}, true); err != nil {
		t.Error(err)
	}
	for stale, err := range map[string]error{
		"Python": found.verifyMatches(cell{"3.1", "x86-64-v2"}, true),
		"CPU":    found.verifyMatches(cell{"3.10", "x86-64-v3"}, true),
		"patch":  found.verifyMatches(cell{"3.10", "x86-64-v2"}, false),
	} {
		if err == nil {
			t.Errorf("a wheel with a different %s was accepted", stale)
		}
	}
}

func TestExtrapolate(t *testing.T) {
	actual := cellCosts{cold: 1000, warm: 100, repeat: 10, environment: 1}.extrapolate()
	if diff := cmp.Diff(map[string]time.Duration{fourPythons: 1303, rerun: 40, cycle: 2*1703 + 80}, actual); diff != "" {
		t.Error(diff)
	}
}

func TestStepsOfOverlappingCells(t *testing.T) {
	timer, unixTime := newStepTimer(), func(second int64) time.Time { return time.Unix(second, 0) }
	timer.startStep("a", "compile", unixTime(0))
	timer.startStep("b", "compile", unixTime(10))
	timer.startStep("a", "check", unixTime(10))
	timer.startStep("b", "check", unixTime(12))
	timer.finishCell("a", 15*time.Second)
	timer.finishCell("b", 6*time.Second)
	if compile, check := timer.getStepDuration("compile"), timer.getStepDuration("check"); compile != 12*time.Second || check != 9*time.Second {
		t.Errorf("compile took %s and check %s, expected 12s and 9s", compile, check)
	}
}

func TestSummary(t *testing.T) {
	r := testenv.Must(newResults(io.Discard, []string{cycle}))(t)
	r.recordTime(single, tfwheel, measurement{duration: time.Second})
	r.recordTime(single, s2i, measurement{duration: time.Second})
	r.recordTime(cycle, tfwheel, measurement{duration: 100 * time.Second})
	r.recordTime(cycle, s2i, measurement{duration: 321 * time.Second, derived: true})
	expected := `| Scenario | Baseline | Baseline's time | tfwheel's | Ratio |
|---|---|--:|--:|--:|
| cycle | s2i | 321.0 s (derived) | 100.0 s | 3.21 |

ratio cycle s2i 3.21
`
	if diff := cmp.Diff(expected, r.formatSummary()); diff != "" {
		t.Error(diff)
	}
	if _, err := newResults(io.Discard, []string{"cycles"}); err == nil {
		t.Error("an unknown scenario was accepted")
	}
}
