package venv

import (
	"os"
	"path/filepath"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/cache"
)

func TestEnvironmentFromTemplateIsCleanAndInstalls(t *testing.T) {
	store := cache.Cache(t.TempDir())
	for _, version := range []string{"3.6", "3.12"} {
		index := Index{URL: testenv.Must(testenv.CreateWheelhouse(version))(t), Cache: store}
		for attempt := range 2 {
			spec := Spec{Python: testenv.Must(testenv.InstallPython(version))(t), Dir: t.TempDir(), Bootstrap: []string{"pip>=20.3"}, Index: index}
			env := testenv.Must(Create(t.Context(), spec))(t)
			// Only a real installation of pip writes its script.
			if _, err := os.Stat(filepath.Join(spec.Dir, "bin", "pip")); (err == nil) != (attempt == 0) {
				t.Errorf("Python %s, attempt %d: only the second environment must come from the template: %v", version, attempt, err)
			}
			canImportNumPy := func() bool { return env.newCommand(env.Python(), "-c", "import numpy").Run(t.Context()) == nil }
			if canImportNumPy() {
				t.Errorf("Python %s, attempt %d: it has an earlier environment's NumPy", version, attempt)
			}
			if err := env.Install(t.Context(), "numpy"); err != nil || !canImportNumPy() {
				t.Errorf("Python %s, attempt %d: NumPy does not import: %v", version, attempt, err)
			}
		}
	}
}
