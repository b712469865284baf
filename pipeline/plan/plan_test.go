package plan

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tfwheel/internal/fakerunner"
	"tfwheel/matrix"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/runner"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resolve(t *testing.T, taskRunner runner.Runner, o options.Plan) (*Planner, Plan) {
	t.Helper()
	planner, err := NewPlanner(Environment{Runner: taskRunner, Progress: io.Discard}, o)
	requireNoError(t, err)
	plan, err := planner.Resolve(t.Context())
	requireNoError(t, err)
	return planner, plan
}

func TestPlanSurvivesSerialization(t *testing.T) {
	_, plan := resolve(t, fakerunner.Runner{}, options.Plan{OS: []string{"fedora28", "centos7"}, Python: []string{"3.6", "3.7"}, TensorFlow: []string{"1.9"}})
	if len(plan.Cells) != 2 || len(plan.Skipped) != 2 {
		t.Fatalf("%d cells and %d skipped, expected 2 of each", len(plan.Cells), len(plan.Skipped))
	}
	data, err := json.Marshal(plan)
	requireNoError(t, err)
	var decoded Plan
	requireNoError(t, json.Unmarshal(data, &decoded))
	if diff := cmp.Diff(plan, decoded, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(matrix.RequestError{})); diff != "" {
		t.Error(diff)
	}
}

func TestPinReturnsANewPlanAndFetchesEachSourceOnce(t *testing.T) {
	tree, checkoutCount := t.TempDir(), 0
	requireNoError(t, os.Mkdir(filepath.Join(tree, "tensorflow"), 0o755))
	requireNoError(t, os.WriteFile(filepath.Join(tree, "tensorflow", "tensorflow.bzl"), []byte(`VERSION = "1.9.0"`), 0o644))
	planner, plan := resolve(t, fakerunner.Runner{OnCheckout: func(string, string) (string, runner.Directory, error) {
		checkoutCount++
		return "abc", runner.LocalDirectory(tree), nil
	}}, options.Plan{OS: []string{"fedora28"}, Python: []string{"2.7", "3.6"}})

	pinned, sources, err := planner.Pin(t.Context(), plan)
	requireNoError(t, err)
	for index, cell := range pinned.Cells {
		if source := cell.Build.Source; source.Commit != "abc" || sources[source] == nil || plan.Cells[index].Build.Source.Commit != "" {
			t.Errorf("pinned %+v, original %+v", source, plan.Cells[index].Build.Source)
		}
	}
	if checkoutCount != 1 {
		t.Errorf("%d checkouts", checkoutCount)
	}
}

func TestValidateRejectsReservedSecretNames(t *testing.T) {
	planner, plan := resolve(t, fakerunner.Runner{}, options.Plan{})
	for text, isValid := range map[options.Secret]bool{"API_TOKEN=hunter2": true, "CC=hunter2": false, "TF_NEED_GCP=hunter2": false} {
		if err := planner.Validate(plan, options.Downloads{SecretEnv: text}, options.Resources{}); (err == nil) != isValid || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%s: error %v", text, err)
		}
	}
}
