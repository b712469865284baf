package probe_test

import (
	"regexp"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/check/probe"
	"tfwheel/pipeline/check/probe/probetest"
	"tfwheel/pipeline/wheel/wheeltest"
)

func TestStartSessionRejectsABrokenWheel(t *testing.T) {
	for expected, files := range map[string]wheeltest.Files{
		"matmul: 2x3 by 3x2 returned .* as value 4": probetest.NewFakeTensorFlow(t, "-DOUTPUT_ERROR=1"),
		"import: TypeError: too new":                {"tensorflow.py": "raise TypeError('too new')"},
	} {
		installation := probetest.InstallFiles(t, testenv.Must(testenv.InstallPython("3.13"))(t), files)
		_, err := installation.StartSession(t.Context(), []probe.Kernel{probe.NewMatmul("matmul", 2, 3, 2)})
		if err == nil || !regexp.MustCompile(expected).MatchString(err.Error()) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}
