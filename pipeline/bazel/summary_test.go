package bazel

import (
	"strings"
	"testing"
)

func TestParseSummary(t *testing.T) {
	for line, expected := range map[string]Summary{
		"INFO: 4210 processes, local.":                                           {Run: 4210},
		"INFO: 12 processes: 9 remote cache hit, 3 local.":                       {Run: 3, Cached: 9},
		"INFO: 30 processes: 11 disk cache hit, 14 internal, 4 local, 1 worker.": {Run: 5, Cached: 11},
		"INFO: 1 process: 20 action cache hit, 1 internal.":                      {},
		"INFO: 0 processes.":                                                     {},
	} {
		if actual, ok := ParseSummary(line); !ok || actual != expected {
			t.Errorf("ParseSummary(%q) = %+v, %t; expected %+v", line, actual, ok, expected)
		}
	}
}

func TestReadSummary(t *testing.T) {
	const started = `{"id":{"started":{}},"started":{"command":"build"}}` + "\n"
	const metrics = `{"buildMetrics":{"actionSummary":{"actionsExecuted":"40","runnerCount":[{"name":"total","count":40},` +
		`{"name":"disk cache hit","count":9},{"name":"remote cache hit","count":4},{"name":"internal","count":20},{"name":"local","count":7}]}}}`
	if summary, ok := ReadSummary(strings.NewReader(started + metrics)); !ok || summary != (Summary{Run: 7, Cached: 13}) {
		t.Errorf("got %+v, %t", summary, ok)
	}
	if summary, ok := ReadSummary(strings.NewReader(started + metrics[:50])); ok {
		t.Errorf("a truncated stream returned %+v", summary)
	}
}
