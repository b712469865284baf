// Package packaging converts a checked wheel to the formats that a cluster installs: a wheelhouse with hash-pinned
// requirements, and an RPM with a module file.
package packaging

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
)

// Layout specifies the name of a package and its installation paths on the nodes.
type Layout struct {
	Name      string   // the module's name, and the prefix of the RPM's name
	Variant   string   // the module's version, which is unique to the build
	Release   string   // the RPM's Release tag
	Prefix    string   // shared by all packages
	ModuleDir string   // a directory for MODULEPATH
	Python    string   // the nodes' interpreter
	Modules   []string // the site's modules, which are loaded first
}

// noModules is the value of --module that disables the default modules.
const noModules = "none"

// The fields of a Layout are written to Tcl, to the Lua and shell code that module systems generate from it, to PATH
// and to shebangs. No quoting is valid in all of these, so only characters that need no quoting are accepted.
var (
	validName            = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)
	validRelease         = regexp.MustCompile(`^[A-Za-z0-9][\w.]*$`)
	validPath            = regexp.MustCompile(`^/[\w./+@-]+$`)
	validModule          = regexp.MustCompile(`^\w[\w./+@-]*$`)
	invalidNameCharacter = regexp.MustCompile(`[^\w.-]`)
)

// Resolve fills in the defaults for a build, and rejects values that cannot be written safely.
func (l Layout) Resolve(info artifact.Info) (Layout, error) {
	l.Name, l.Release = cmp.Or(l.Name, "tensorflow"), cmp.Or(l.Release, "1")
	// No "+", which starts a variant in Environment Modules.
	l.Variant = invalidNameCharacter.ReplaceAllString(strings.TrimPrefix(info.Cell, "tf"), "_")
	l.Prefix = path.Clean(cmp.Or(l.Prefix, "/opt"))
	l.ModuleDir = path.Clean(cmp.Or(l.ModuleDir, path.Join(l.Prefix, "modulefiles")))
	switch {
	case len(l.Modules) == 0:
		l.Modules = listDefaultCUDAModules(info.Build.CUDA)
	case slices.Equal(l.Modules, []string{noModules}):
		l.Modules = nil
	}

	type rule struct {
		parameter, value string
		pattern          *regexp.Regexp
		expected         string
	}
	const pathFormat = "an absolute path other than /, of letters, digits and ._+@-"
	rules := []rule{
		{"--name", l.Name, validName, "letters, digits and ._-"},
		{"the artifact's cell", l.Variant, validName, "letters, digits and ._-"},
		{"--rpm-release", l.Release, validRelease, "letters, digits and ._"},
		{"--prefix", l.Prefix, validPath, pathFormat},
		{"--module-dir", l.ModuleDir, validPath, pathFormat},
		{"--node-python", l.Python, validPath, pathFormat},
	}
	for _, module := range l.Modules {
		if moduleName, _, _ := strings.Cut(module, "/"); moduleName == l.Name || module == noModules {
			return l, errcode.Invalidf("--module %s cannot be a dependency of the module %s; remove it", module, l.Name)
		}
		rules = append(rules, rule{"--module", module, validModule, "one module's name, such as cuda/10.0"})
	}
	for _, r := range rules {
		if !r.pattern.MatchString(r.value) {
			return l, errcode.Invalidf("%s must be %s, not %q", r.parameter, r.expected, r.value)
		}
	}
	if l.ModuleDir == l.Prefix || strings.HasPrefix(l.ModuleDir+"/", l.Root()+"/") {
		return l, errcode.Invalidf("--module-dir %s would mix the module file with the package's files; choose another directory", l.ModuleDir)
	}
	return l, nil
}

// listDefaultCUDAModules returns the conventional module names of the libraries that a CUDA wheel loads.
func listDefaultCUDAModules(cuda *spec.CUDA) []string {
	if cuda == nil {
		return nil
	}
	modules := []string{"cuda/" + cuda.Version}
	if cuda.CuDNN != "" {
		modules = append(modules, "cudnn/"+cuda.CuDNN)
	}
	return modules
}

// Module returns the argument for `module load`.
func (l Layout) Module() string { return l.Name + "/" + l.Variant }

// Package returns the RPM's name. It includes the variant, because rpm installs only one version of a name.
func (l Layout) Package() string { return l.Name + "-" + l.Variant }

// Root returns the directory that only this package owns.
func (l Layout) Root() string { return path.Join(l.Prefix, l.Module()) }

// ModuleFile returns the installation path of the module file.
func (l Layout) ModuleFile() string { return path.Join(l.ModuleDir, l.Module()) }
