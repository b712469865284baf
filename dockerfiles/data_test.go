package dockerfiles_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfwheel/dockerfiles"
)

// distroTable is the fields of distros.yaml that become build arguments.
type distroTable struct {
	Distros     []distro
	CondaPython struct {
		Path     string
		Versions []string
	} `yaml:"conda_python"`
}

type distro struct {
	Name, Family string
	Subscription bool
	BaseImage    string            `yaml:"base_image"`
	BuildArgs    map[string]string `yaml:"build_args"`
	Pythons      []python
	Compilers    []struct {
		Path     string
		Packages []string
	}
}

type python struct {
	Version, Path string
	Packages      []string
	BuildPackages []string `yaml:"build_packages"`
}

func loadTable(t *testing.T) distroTable {
	t.Helper()
	text, err := os.ReadFile("../matrix/data/distros.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var loaded distroTable
	if err := yaml.Unmarshal(text, &loaded); err != nil || len(loaded.Distros) == 0 {
		t.Fatalf("no distros: %v", err)
	}
	return loaded
}

func (table distroTable) findDistro(t *testing.T, name string) distro {
	t.Helper()
	for _, d := range table.Distros {
		if d.Name == name {
			return d
		}
	}
	t.Fatalf("no distro %s", name)
	return distro{}
}

// buildArgs returns the build arguments for p and the preferred compiler. A Python with no packages is conda-forge's.
func (d distro) buildArgs(p python) map[string]string {
	args := maps.Clone(d.BuildArgs)
	args["BASE_IMAGE"] = d.BaseImage
	args["RUNTIME_PACKAGES"] = strings.Join(p.Packages, " ")
	args["BUILD_PACKAGES"] = strings.Join(append(p.BuildPackages, d.Compilers[0].Packages...), " ")
	args["CONDA_PYTHON"] = ""
	if len(p.Packages) == 0 {
		args["CONDA_PYTHON"] = p.Version
	}
	return args
}

func getDockerfile(t *testing.T, family string) string {
	t.Helper()
	text, err := dockerfiles.Get(family)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
