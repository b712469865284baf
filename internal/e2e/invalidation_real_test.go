//go:build real

package e2e

import (
	"os"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
)

func TestRealPythonPackageChangesInvalidateCache(t *testing.T) {
	t.Parallel()
	f, buildInfo := newWarmFixture(t, func(*fixture) {})
	f.assertCacheInvalidated(buildInfo,
		invalidationCase{"another NumPy from the same index", "numpy_api", func(f *fixture) {
			f.requireNoError(os.RemoveAll(f.wheelDir))
			f.addWheels(testenv.Must(testenv.CreateWheelhouse(currentPython, "numpy=2.0"))(f))
		}},
	)
}

func TestRealSourceChangesInvalidateCache(t *testing.T) {
	t.Parallel()
	f, buildInfo := newWarmFixture(t, func(f *fixture) {
		f.commitAll(f.sourceDir)
		f.setFlag("--source", "")
		f.flags = append(f.flags, "--repo", "file://"+strings.ReplaceAll(f.sourceDir, " ", "%20"), "--tensorflow", "work", "--patch", f.writePatch("one"))
	})
	f.assertCacheInvalidated(buildInfo,
		invalidationCase{"a changed patch", "greeting", func(f *fixture) { f.writePatch("two") }},
		invalidationCase{"an updated branch", "mark", func(f *fixture) {
			f.editSource(".bazelrc", "build -c opt", "build -c opt --copt=-DMINIATURE_MARK=1")
			f.commitAll(f.sourceDir)
		}},
	)
}
