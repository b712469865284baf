package formats

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"tfwheel/internal/fakerunner"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline"
	"tfwheel/pipeline/options"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, elements ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	requireNoError(t, err)
	return data
}

// planBuilds returns the builds that the plan command resolves o to.
func planBuilds(t *testing.T, o options.Plan) (builds []spec.Build) {
	t.Helper()
	plan, err := newPipeline().Plan(t.Context(), o)
	requireNoError(t, err)
	for _, cell := range plan.Cells {
		builds = append(builds, cell.Build)
	}
	return builds
}

// assertPreserved fails unless the JSON encoding of decoded has every key of stored, with the same
// value. Additional keys are allowed, because a format may gain fields.
func assertPreserved(t *testing.T, stored []byte, decoded any) {
	t.Helper()
	encoded, err := json.Marshal(decoded)
	requireNoError(t, err)
	var expected, actual any
	requireNoError(t, json.Unmarshal(stored, &expected))
	requireNoError(t, json.Unmarshal(encoded, &actual))
	assertSubset(t, "", expected, actual)
}

func assertSubset(t *testing.T, path string, expected, actual any) {
	t.Helper()
	expectedObject, isObject := expected.(map[string]any)
	expectedArray, isArray := expected.([]any)
	actualObject, _ := actual.(map[string]any)
	actualArray, _ := actual.([]any)
	switch {
	case isObject:
		for key, value := range expectedObject {
			assertSubset(t, path+"."+key, value, actualObject[key])
		}
	case isArray && len(expectedArray) == len(actualArray):
		for index, value := range expectedArray {
			assertSubset(t, path+"[]", value, actualArray[index])
		}
	case !reflect.DeepEqual(expected, actual):
		t.Errorf("%s: expected %v, got %v", path, expected, actual)
	}
}

func newPipeline() pipeline.Pipeline {
	return pipeline.Pipeline{Runner: fakerunner.Runner{}, Progress: io.Discard}
}
