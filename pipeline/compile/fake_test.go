package compile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/python"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/sysinfo"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	requireNoError(t, os.WriteFile(path, []byte(text), 0o755))
}

func resolveBuild(t *testing.T, request matrix.Request) spec.Build {
	t.Helper()
	rules, err := matrix.Load()
	requireNoError(t, err)
	resolution, err := rules.Resolve(request, matrix.ResolveInputs{})
	requireNoError(t, err)
	return resolution.Build
}

func resolveHeadline(t *testing.T) spec.Build {
	return resolveBuild(t, matrix.Request{OS: "fedora28", Python: "3.6"})
}

// createFakeTree returns a configured tree whose Bazel is a shell script, and its log.
func createFakeTree(t *testing.T, build spec.Build, bazelScript string) (tree, *strings.Builder) {
	store, log := cache.Cache(t.TempDir()), &strings.Builder{}
	requireNoError(t, store.Claim())
	env := environment{
		Build: build, task: runner.TaskEnvironment{Scratch: t.TempDir()}, log: buildlog.New(log, io.Discard, "", false, nil),
		machine: sysinfo.Machine{CPUFlags: build.CPU.Features}, cache: store, buildCache: store, scratch: t.TempDir(), cleanups: new(runner.Cleanups),
	}
	fake := tree{
		env: env, deps: dependencies{repositoryCache: getRepositoryCache(store)}, settings: settings{jobs: 4},
		workspace: workspace{cache: store, keys: CacheKeys{Workspace: "KEY", Actions: "TOOLCHAIN_HASH__"}, outputName: "output"},
		tools: tools{
			compiler{path: build.Compiler.Path, hash: "TOOLCHAIN_HASH__"},
			python.Env{Dir: store.Path(cache.Pythons, "PYTHON_HASH"), Base: python.Interpreter{Version: build.Python.Version}},
			bazelExecutable{path: store.Path(cache.Tools, "bazel")},
		},
	}
	writeFile(t, fake.tools.bazel.path, "#!/bin/sh\n"+bazelScript)
	requireNoError(t, os.MkdirAll(fake.workspace.sourcePath(), 0o755))
	return fake, log
}
