package formats

import (
	"encoding/json"
	"fmt"
	"testing"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/options"
)

func TestMatrixFileSelectsTheSameCells(t *testing.T) {
	var o options.Plan
	o.Matrix = "testdata/matrix.yaml"
	var cells string
	for _, build := range planBuilds(t, o) {
		cells += fmt.Sprintln(build.Cell(), build.Wheel.Label, build.Check)
	}
	if expected := string(readFile(t, "testdata/matrix.cells.txt")); cells != expected {
		t.Errorf("expected:\n%sgot:\n%s", expected, cells)
	}
}

func TestRulesFileResolvesToTheSameBuild(t *testing.T) {
	var o options.Plan
	o.Rules = []options.File{"testdata/rules.yaml"}
	assertPreserved(t, readFile(t, "testdata/rules.build.json"), planBuilds(t, o)[0])
}

// Users pin labels in their requirements files, so a change to the rules must not change one.
func TestRequestLabelsAreStable(t *testing.T) {
	var cases []struct {
		Request matrix.Request `json:"request"`
		Patches []spec.Patch   `json:"patches"`
		Cell    string         `json:"cell"`
		Label   string         `json:"label"`
	}
	requireNoError(t, json.Unmarshal(readFile(t, "testdata/labels.json"), &cases))
	rules, err := matrix.Load()
	requireNoError(t, err)
	for _, c := range cases {
		t.Run(c.Cell, func(t *testing.T) {
			plan, err := rules.Resolve(c.Request, matrix.ResolveInputs{Patches: c.Patches})
			requireNoError(t, err)
			build := plan.Build
			if build.Cell() != c.Cell || build.Wheel.Label != c.Label {
				t.Errorf("expected %s with the label %q, got %s with %q", c.Cell, c.Label, build.Cell(), build.Wheel.Label)
			}
		})
	}
}
