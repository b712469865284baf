//go:build real

package benchmark

import (
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/venv"
	"tfwheel/pipeline/wheel"
)

func TestRealBenchmark(t *testing.T) {
	t.Parallel()
	tf := testenv.Must(testenv.RepackTensorFlowWheel(testenv.TensorFlow1))(t)
	labelled := testenv.Must(wheel.Relabel(tf.Wheel, t.TempDir(), wheel.Options{Label: "v3"}))(t)
	options := Options{Python: testenv.InstallPython, Rounds: 5, WorkDir: t.TempDir(), Pip: venv.Index{URL: tf.Wheelhouse}}
	report := testenv.Must(Run(t.Context(), []string{tf.Wheel, labelled}, options))(t)
	t.Log("\n", report)
	assertValidReport(t, report, 2)
}
