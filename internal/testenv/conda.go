package testenv

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"tfwheel/matrix/version"
)

// InstallConda returns a prefix that contains the given conda-forge packages. name is only a readable label:
// different specs with the same name get a different prefix.
func InstallConda(name string, specs ...string) (string, error) {
	return installOnce(formatCacheKey(name, specs...), func(prefix string) error {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return errors.New("micromamba is not on PATH: get it from https://github.com/mamba-org/micromamba-releases")
		}
		create := []string{"micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
		// All prefixes share one package cache.
		_, err := runLocked("micromamba", func(string) error {
			_, err := runCommand(append(create, specs...)...)
			return err
		})
		return err
	})
}

// InstallPython returns an interpreter with its headers and without NumPy, for a version such as "3.12".
// Python 2.7 has virtualenv in place of venv.
func InstallPython(pythonVersion string) (string, error) {
	specs := []string{"python=" + pythonVersion}
	if pythonVersion == "2.7" {
		specs = append(specs, "virtualenv")
	}
	prefix, err := InstallConda("python-"+pythonVersion, specs...)
	return filepath.Join(prefix, "bin", "python"+version.Parse(pythonVersion).MajorMinor()), err
}

// formatCacheKey returns name followed by a hash of inputs.
func formatCacheKey(name string, inputs ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\n")))
	return fmt.Sprintf("%s-%x", name, sum[:4])
}
