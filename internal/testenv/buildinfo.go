package testenv

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const buildInfoScript = `
import glob, json, sys
sys.path += glob.glob("*.data/*lib")
import tensorflow
json.dump(dict((k, str(v)) for k, v in tensorflow.sysconfig.get_build_info().items()), sys.stdout)
`

// ReadBuildInfo imports a miniature wheel in the given Python version, and returns the build configuration compiled into it.
func ReadBuildInfo(wheel, version string) (buildInfo map[string]string, err error) {
	python, err := InstallPythonWithNumPy(version)
	if err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	dir, err := os.MkdirTemp("", "build-info")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, archive); err != nil {
		return nil, err
	}
	var stderr strings.Builder
	command := exec.Command(python, "-B", "-c", buildInfoScript)
	command.Dir, command.Env, command.Stderr = dir, []string{}, &stderr
	output, err := command.Output()
	if err := errors.Join(err, json.Unmarshal(output, &buildInfo)); err != nil {
		return nil, fmt.Errorf("reading the build info of %s: %w\n%s", wheel, err, &stderr)
	}
	return buildInfo, nil
}
