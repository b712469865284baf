package python

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tfwheel/pipeline/process"
)

var (
	//go:embed probe.py
	probeScript string
	//go:embed requirements.py
	requirementsScript string
)

// ProbeImports imports modules, and reports whether every header that TensorFlow will copy is below the
// environment's hashed path. If one is not, compiled results must be keyed by the hash itself.
func (e Env) ProbeImports(ctx context.Context, modules []string) (ownsHeaders bool, err error) {
	headerDirs, err := e.runQuery(ctx, "/", probeScript, modules...)
	if err != nil {
		return false, fmt.Errorf("one of the build's required modules %q does not import: %w", modules, err)
	}
	return !slices.ContainsFunc(headerDirs, func(dir string) bool { return !strings.HasPrefix(dir, e.Dir+"/") }), nil
}

// ReadRequirements returns the requirements of the wheel that the TensorFlow tree in sourceDir builds.
func (e Env) ReadRequirements(ctx context.Context, sourceDir string) ([]string, error) {
	requirements, err := e.runQuery(ctx, sourceDir, requirementsScript)
	if err != nil {
		return nil, fmt.Errorf("cannot read the wheel's requirements from its setup.py: %w", err)
	}
	return requirements, nil
}

// runQuery runs a script whose last line of output is a JSON list.
func (e Env) runQuery(ctx context.Context, dir, script string, args ...string) (values []string, err error) {
	output, err := process.Command{Args: append([]string{e.Bin(), "-B", "-W", "ignore", "-c", script}, args...), Dir: dir, Env: []string{placeholderHome}}.Output(ctx)
	if err == nil {
		err = json.Unmarshal([]byte(output[strings.LastIndexByte(output, '\n')+1:]), &values)
	}
	return values, err
}
