package plan

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"strings"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/runner"
)

// toolFinder hides the difference between building in an image and building with this machine's tools.
type toolFinder interface {
	// findPython returns the version for a value of --python.
	findPython(ctx context.Context, versionOrPath string) (string, error)
	// listInterpreters returns the paths that findPython has found, by version.
	listInterpreters() map[string]string
	// addTools returns inputs with the compiler and the Bazel that are available for request.
	addTools(ctx context.Context, request matrix.Request, inputs matrix.ResolveInputs) (matrix.ResolveInputs, error)
	// readSystemFile reads an absolute path as the builder would see it, if that is possible before it starts.
	readSystemFile(path string) ([]byte, error)
	// validateRepeat verifies that these tools can repeat build. pythons are the values of --python.
	validateRepeat(ctx context.Context, build spec.Build, pythons []string) error
	// locateTools adds the paths of its tools to a resolution.
	locateTools(resolution matrix.Resolution, isRepeat bool) Cell
}

func newToolFinder(capabilities runner.Capabilities, rules *matrix.Rules, tools options.Tools) (toolFinder, error) {
	if !capabilities.Containers {
		return &hostTools{rules: rules, options: tools, cache: cache.Cache(capabilities.CacheDirectory), interpreters: map[string]string{}}, nil
	}
	if tools.Compiler+tools.Sysroot != "" {
		return nil, errcode.Invalidf("--compiler and --sysroot are for --runner host; in a container, choose the compiler with --os, --dockerfile or --builder-image")
	}
	return &imageTools{bazelBinary: string(tools.BazelBinary)}, nil
}

func isInterpreterPath(python string) bool { return strings.Contains(python, "/") }

// imageTools are the tools of a builder image, which the rules describe.
type imageTools struct {
	bazelBinary  string
	bazelVersion *string // nil until it has been read
}

func (*imageTools) findPython(_ context.Context, python string) (string, error) {
	if isInterpreterPath(python) {
		return "", errcode.Invalidf("--python takes a path only with --runner host; give a version, such as 3.11, instead of %s", python)
	}
	return python, nil
}

func (*imageTools) listInterpreters() map[string]string { return nil }

// addTools reads the version of --bazel-binary. If that is impossible on this machine, the default applies, and the builder verifies it.
func (t *imageTools) addTools(ctx context.Context, _ matrix.Request, inputs matrix.ResolveInputs) (matrix.ResolveInputs, error) {
	if t.bazelBinary == "" {
		return inputs, nil
	}
	if t.bazelVersion == nil {
		if _, err := os.Stat(t.bazelBinary); err != nil {
			return inputs, errcode.Invalidf("--bazel-binary: %w", err)
		}
		version, _ := readBazelVersion(ctx, t.bazelBinary, "")
		t.bazelVersion = &version
	}
	inputs.Bazel = cmp.Or(*t.bazelVersion, inputs.Bazel)
	return inputs, nil
}

func (*imageTools) readSystemFile(string) ([]byte, error) { return nil, fs.ErrNotExist }

func (*imageTools) validateRepeat(_ context.Context, build spec.Build, pythons []string) error {
	if build.Distro.Host {
		return errcode.Invalidf("that build used a machine's own tools, so repeat it with `tfwheel --runner host`")
	}
	if len(pythons) > 0 {
		return newRepeatConflictError("--python " + strings.Join(pythons, ","))
	}
	return nil
}

func (*imageTools) locateTools(resolution matrix.Resolution, _ bool) Cell {
	return Cell{Resolution: resolution, Interpreter: resolution.Build.Python.Path}
}
