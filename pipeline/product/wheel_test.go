package product

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/wheel/wheeltest"
)

func TestPackageSelectsAndLabelsTheWheelOfItsPython(t *testing.T) {
	outputs := BazelOutputs{Directory: t.TempDir(), Destination: t.TempDir()}
	wheelHouse := filepath.Join(outputs.Directory, "pip", "wheel_house")
	if err := os.MkdirAll(wheelHouse, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, tag := range []string{"cp311-cp311", "cp312-cp312"} {
		name := "tensorflow-2.19.1-" + tag + "-linux_x86_64.whl"
		if err := os.Rename(wheeltest.Write(t, name, nil), filepath.Join(wheelHouse, name)); err != nil {
			t.Fatal(err)
		}
	}
	build := spec.Build{Recipe: spec.Recipe{Era: spec.EraWheel, Target: "//pip:wheel"}, Wheel: spec.Wheel{Name: "tensorflow", Label: "debian12.v3"}}

	build.Python.Version = "3.12"
	wheel, err := Select(build).Package(t.Context(), outputs)
	if err != nil || wheel.File != "tensorflow-2.19.1+debian12.v3-cp312-cp312-linux_x86_64.whl" || wheel.Size == 0 || len(wheel.SHA256) != 64 {
		t.Errorf("wheel %+v, error %v", wheel, err)
	}
	build.Python.Version = "3.10"
	if _, err := Select(build).Package(t.Context(), outputs); !strings.Contains(fmt.Sprint(err), "for Python 3.10") {
		t.Errorf("error for a missing Python: %v", err)
	}
}
