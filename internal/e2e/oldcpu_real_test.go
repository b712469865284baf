//go:build real

package e2e

import (
	"testing"

	"tfwheel/internal/testenv"
)

// addNumPyForV1 adds a NumPy that runs on x86-64-v1 to the index, beside the current one.
func (f *fixture) addNumPyForV1() {
	f.addWheels(testenv.Must(testenv.CreateWheelhouse(currentPython, "numpy=2.0"))(f))
}

func TestRealV1WheelInstallsANumPyThatRunsOnV1(t *testing.T) {
	testenv.Must(testenv.InstallExecutable("qemu-x86_64"))(t)
	f := newFixture(t, currentPython)
	f.addNumPyForV1()
	f.assertChecksPassed(f.readInfo(f.buildWheel("--cpu", "x86-64-v1")), "install", "import", "oldest cpu")
}
