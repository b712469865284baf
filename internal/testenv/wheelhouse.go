package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"tfwheel/matrix/version"
)

// buildPackages are the miniature's build dependencies. The reference BLAS is the smallest.
var buildPackages = []string{"pip", "setuptools", "wheel", "numpy", "libblas=*=*netlib"}

// CreateWheelhouse returns a directory of wheels for a Python version such as "3.12": pip, setuptools,
// wheel, NumPy, any further conda-forge specs such as "numpy=1.26", and their dependencies.
// They work in a virtual environment of any interpreter of that version.
func CreateWheelhouse(python string, specs ...string) (string, error) {
	if version.Parse(python).MajorMinor() == "3.5" {
		specs = append([]string{"libgfortran=3"}, specs...) // an undeclared dependency of its NumPy
	}
	return repackAll("wheels-"+python, python, slices.Concat(buildPackages, specs))
}

// InstallPythonWithNumPy returns an interpreter that has the packages of the default wheelhouse installed.
func InstallPythonWithNumPy(python string) (string, error) {
	prefix, err := InstallConda("wheels-"+python+"-prefix", append([]string{"python=" + python}, buildPackages...)...)
	return filepath.Join(prefix, "bin", "python"), err
}

// repackAll installs specs from conda-forge and makes a wheel of each Python distribution there.
func repackAll(name, python string, specs []string) (string, error) {
	specs = append([]string{"python=" + python}, specs...)
	return installOnce(formatCacheKey(name, specs...), func(dir string) error {
		prefix, err := InstallConda(name+"-prefix", specs...)
		if err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		records, err := filepath.Glob(filepath.Join(prefix, "conda-meta", "*.json"))
		if err != nil {
			return err
		}
		for _, record := range records {
			data, err := os.ReadFile(record)
			if err != nil {
				return err
			}
			pkg := condaPackage{prefix: prefix, python: version.Parse(python).MajorMinor()}
			if err := json.Unmarshal(data, &pkg); err != nil {
				return err
			}
			if err := pkg.repackWheel(dir); err != nil {
				return err
			}
		}
		return nil
	})
}
