// Package cuda assembles one toolkit, in the layout that every TensorFlow expects, from read-only directories.
package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/fsutil"
)

//go:embed layout.yaml
var layoutYAML []byte

// layoutRule maps the files in the From directories whose names match Names to the toolkit directory To.
type layoutRule struct {
	To     string
	From   []string
	Names  *regexp.Regexp
	Shared *regexp.Regexp // replaces Names in a prefix that contains other software too
	Nested bool
}

type versionHeader struct{ Headers, Macros []string }

var layout = fsutil.MustParseYAML[struct {
	Rules    []layoutRule
	Versions map[string]versionHeader
}](layoutYAML)

// Toolkit maps the paths of a toolkit, such as "bin/nvcc", to the files that supply them.
type Toolkit map[string]string

// maxDepth is the maximum directory depth of a component in NVIDIA's archives.
const maxDepth = 4

// AddDirectory adds the CUDA, cuDNN, NCCL and TensorRT files below dir. They replace earlier files with the same toolkit path.
func (t Toolkit) AddDirectory(dir string) error {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	return t.searchComponents(dir, maxDepth)
}

func (t Toolkit) searchComponents(dir string, depth int) error {
	isSharedPrefix := fsutil.Exists(dir, "conda-meta") || fsutil.Exists(dir, "include/stdio.h") || dir == "/usr"
	for _, rule := range layout.Rules {
		for _, from := range rule.From {
			names := rule.Names
			if isSharedPrefix && rule.Shared != nil {
				names = rule.Shared
			}
			if err := t.addMatchingFiles(filepath.Join(dir, from), rule.To, names, rule.Nested && names == rule.Names); err != nil {
				return err
			}
		}
	}
	isComponent := slices.ContainsFunc([]string{"include", "targets", "bin/nvcc", "extras/CUPTI"}, func(name string) bool { return fsutil.Exists(dir, name) })
	if isComponent || isSharedPrefix || depth == 0 {
		return nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, t.searchComponents(filepath.Join(dir, entry.Name()), depth-1))
		}
	}
	return err
}

func (t Toolkit) addMatchingFiles(sourceDir, targetDir string, names *regexp.Regexp, nested bool) error {
	if info, err := os.Stat(sourceDir); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // no directory has every component
	}
	entries, err := os.ReadDir(sourceDir)
	for _, entry := range entries {
		source, name := filepath.Join(sourceDir, entry.Name()), path.Join(targetDir, entry.Name())
		switch info, statErr := os.Stat(source); {
		case statErr != nil:
		case info.IsDir() && nested && entry.Type()&fs.ModeSymlink == 0:
			err = errors.Join(err, t.addMatchingFiles(source, name, names, true))
		case info.Mode().IsRegular() && (names == nil || names.MatchString(entry.Name())):
			t[name] = source
		}
	}
	return err
}

// ReadVersion reads the version of component from its header. It returns "" if component is missing.
func (t Toolkit) ReadVersion(component string) string {
	if component == spec.ComponentCUDA && t["bin/nvcc"] == "" {
		return ""
	}
	location := layout.Versions[component]
	for _, header := range location.Headers {
		text, _ := os.ReadFile(t["include/"+header]) // the next header may have it
		var numbers []string
		for _, macro := range location.Macros {
			if match := regexp.MustCompile(`(?m)^#\s*define\s+` + macro + `\s+(\d+)`).FindSubmatch(text); match != nil {
				numbers = append(numbers, string(match[1]))
			}
		}
		if len(numbers) < len(location.Macros) {
			continue
		}
		if packed, _ := strconv.Atoi(numbers[0]); component == spec.ComponentCUDA {
			return fmt.Sprintf("%d.%d", packed/1000, packed%1000/10)
		}
		return strings.Join(numbers, ".")
	}
	return ""
}

// RequireComponents returns an error for each of components that is missing or has another version.
func (t Toolkit) RequireComponents(components []spec.Component) error {
	var errs []error
	for _, component := range components {
		switch version := t.ReadVersion(component.Name); {
		case version == "":
			errs = append(errs, fmt.Errorf("%s was not found with its headers; set %s-folder or --cuda-archive", component, component.Flag()))
		case !component.MatchesVersion(version):
			errs = append(errs, fmt.Errorf("the plan requires %s, but version %s was found; set %s-folder to another installation, or %[3]s to this version", component, version, component.Flag()))
		}
	}
	if len(errs) == 0 && t[driverStub] == "" {
		return errors.New("the toolkit has no stubs/libcuda.so, which replaces the driver during the build; install its cuda-driver-dev package")
	}
	return errors.Join(errs...)
}

func (t Toolkit) listPaths() []string { return slices.Sorted(maps.Keys(t)) }
