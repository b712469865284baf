// Package python prepares the Python that a build compiles against.
package python

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

//go:embed interpreter.py
var interpreterScript string

// placeholderHome keeps Python 2.7 from looking up a UID that may have no account.
const placeholderHome = "HOME=/"

// Interpreter is an installed Python.
type Interpreter struct {
	Executable  string
	Version     string // "3.6"
	FullVersion string
	Banner      string // sys.version, which includes the build time
	ABI         string // "m", "mu" or empty
	Prefix      string
	Include     string
	Multiarch   string
	Library     string
}

// FindInterpreter searches PATH for a version such as "3.6", or for any Python if versionOrPath is empty. A path is used directly.
func FindInterpreter(ctx context.Context, versionOrPath string) (Interpreter, error) {
	if strings.Contains(versionOrPath, "/") {
		return InspectInterpreter(ctx, versionOrPath)
	}
	for _, name := range []string{"python" + cmp.Or(versionOrPath, "3"), "python3", "python", "python2"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		// A version manager's shim needs the user's environment, and may resolve to no interpreter.
		interpreter, err := inspectWithEnv(ctx, path, os.Environ())
		if err == nil && (versionOrPath == "" || interpreter.Version == versionOrPath) {
			return InspectInterpreter(ctx, interpreter.Executable)
		}
	}
	return Interpreter{}, fmt.Errorf("no Python %s was found on PATH; install it, or set --python to its path", versionOrPath)
}

// InspectInterpreter runs the interpreter at path to read its version and directories.
func InspectInterpreter(ctx context.Context, path string) (Interpreter, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Interpreter{}, err
	}
	return inspectWithEnv(ctx, path, []string{placeholderHome})
}

func inspectWithEnv(ctx context.Context, path string, env []string) (interpreter Interpreter, err error) {
	output, err := process.Command{Args: []string{path, "-B", "-E", "-s", "-c", interpreterScript}, Dir: "/", Env: env}.Output(ctx)
	if err == nil {
		err = json.Unmarshal([]byte(output), &interpreter)
	}
	if err != nil {
		return interpreter, fmt.Errorf("%s is not a working Python: %w", path, err)
	}
	return interpreter, nil
}

// listHeaderDirs returns the interpreter's header directories. Debian has the real pyconfig.h in a multiarch directory.
func (i Interpreter) listHeaderDirs() []string {
	dirs := []string{i.Include}
	multiarchDir := filepath.Join(filepath.Dir(i.Include), i.Multiarch, filepath.Base(i.Include))
	if _, err := os.Stat(multiarchDir); err == nil && multiarchDir != i.Include {
		dirs = append(dirs, multiarchDir)
	}
	return dirs
}

// computeHash covers the interpreter, its library and its headers.
func (i Interpreter) computeHash() (string, error) {
	if _, err := os.Stat(filepath.Join(i.Include, "Python.h")); err != nil {
		return "", fmt.Errorf("%s has no Python.h in %s; install its development package", i.Executable, i.Include)
	}
	executable, err := fsutil.HashFile(i.Executable)
	if err != nil {
		return "", err
	}
	parts := []any{i.Banner, executable}
	if strings.Contains(filepath.Base(i.Library), ".so") {
		library, _ := fsutil.HashFile(i.Library) // a static build may report a library that is not installed
		parts = append(parts, library)
	}
	for _, dir := range i.listHeaderDirs() {
		headers, err := fsutil.Scanner{FollowLinks: true}.ListFiles(dir)
		if err != nil {
			return "", err
		}
		parts = append(parts, headers)
	}
	return fsutil.HashValues(parts...), nil
}
