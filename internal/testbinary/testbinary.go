// Package testbinary builds the tfwheel executable for tests that run it as a subprocess.
package testbinary

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tfwheel"
	"tfwheel/internal/testenv"
)

// Build compiles the command line into dir, and returns the executable's path.
//
// `go test` does not track the files that a subprocess reads. Using tfwheel.Version links the embedded
// source into the test binary, so every edit to that source invalidates the cached test result.
func Build(dir string) (string, error) {
	path := filepath.Join(dir, "tfwheel")
	build := exec.Command("go", "build", "-o", path, "./cmd/tfwheel")
	build.Dir, build.Env = testenv.GetRepositoryRoot(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	version, err := exec.Command(path, "version").Output()
	if err == nil && !strings.Contains(string(version), tfwheel.Version()) {
		err = fmt.Errorf("the source changed after the test was compiled: expected version %s, got %q", tfwheel.Version(), version)
	}
	return path, err
}
