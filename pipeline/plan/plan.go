// Package plan turns the flags of a command into plain data. All I/O that resolution needs happens here.
package plan

import (
	"tfwheel/matrix"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/sysinfo"
)

// Plan is what a request builds. It is serializable, and nothing modifies it.
type Plan struct {
	Cells   []Cell
	Skipped []Skipped
	// Machine is this machine, for the estimates.
	Machine sysinfo.Machine

	// Tools are the user's files that the builds read.
	Tools options.Tools
	// RuleTexts are the contents of the rules files, including those of Bundle.
	RuleTexts []string
	Bundle    *bundle.Bundle
	// Previous are the inputs of the build that --from repeats.
	Previous *artifact.Inputs
}

// Skipped is a cell of a matrix that cannot be built.
type Skipped = matrix.Skipped

// Cell is one resolved build.
type Cell struct {
	matrix.Resolution
	// Interpreter is the path of its Python. Compiler, if set, replaces the compiler's path in the Build.
	Interpreter, Compiler string
}

// ComputeKeys returns the cache keys that are known before the build starts.
func (c Cell) ComputeKeys() compile.CacheKeys {
	return compile.ComputeCacheKeys(c.Build, compile.KeyInputs{})
}

// CreateManifest describes a bundle for the first cell. Its request names exact versions, which are in the bundle.
func (p Plan) CreateManifest(version string) bundle.Manifest {
	request, build := p.Cells[0].Request, p.Cells[0].Build
	request.Python, request.Bazel = build.Python.Version, build.Bazel.Version
	if build.Source.Release {
		request.TensorFlow = build.Source.Version
	}
	return bundle.Manifest{TfwheelVersion: version, Request: request, Build: build, Rules: p.RuleTexts}
}
