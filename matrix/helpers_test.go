package matrix_test

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/errcode"
)

var rules = func() *matrix.Rules {
	miniature, err := os.ReadFile("../testdata/miniature.yaml")
	if err != nil {
		panic(err)
	}
	rules, err := matrix.Load(miniature)
	if err != nil {
		panic(err)
	}
	return rules
}()

type fatalReporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// parseRequest parses a command line into a Request.
func parseRequest(t fatalReporter, line string) matrix.Request {
	t.Helper()
	var r matrix.Request
	flags := flag.NewFlagSet("request", flag.ContinueOnError)
	for name, text := range map[string]*string{
		"os": &r.OS, "python": &r.Python, "tensorflow": &r.TensorFlow, "cpu": &r.CPU, "bazel": &r.Bazel,
		"repo": &r.Repo, "build-on": &r.BuildOn, "bazel-args": &r.BazelArgs, "base-image": &r.BaseImage,
		"builder-image": &r.BuilderImage, "label": &r.Label, "check": &r.Check,
		"cuda": &r.CUDA, "cudnn": &r.CuDNN, "nccl": &r.NCCL, "tensorrt": &r.TensorRT, "cuda-image": &r.CUDAImage,
	} {
		flags.StringVar(text, name, "", "")
	}
	for name, list := range map[string]*[]string{
		"configure": &r.Configure, "system-package": &r.SystemPackages, "pip-package": &r.PipPackages, "test-target": &r.TestTargets,
		"cuda-arch": &r.CUDAArch,
	} {
		flags.Func(name, "", func(value string) error { *list = append(*list, value); return nil })
	}
	flags.BoolVar(&r.Force, "force", false, "")
	words, err := shell.Fields(line, func(string) string { return "" })
	if err == nil {
		err = flags.Parse(words)
	}
	if err != nil || flags.NArg() > 0 {
		t.Fatalf("flags %s: error %v, extra arguments %q", line, err, flags.Args())
	}
	return r
}

func mustResolve(t fatalReporter, line string, inputs matrix.ResolveInputs) matrix.Resolution {
	t.Helper()
	resolution, err := rules.Resolve(parseRequest(t, line), inputs)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return resolution
}

func mustResolveBuild(t fatalReporter, line string) spec.Build {
	t.Helper()
	return mustResolve(t, line, matrix.ResolveInputs{}).Build
}

func requireRequestError(t fatalReporter, line string, inputs matrix.ResolveInputs) *matrix.RequestError {
	t.Helper()
	resolution, err := rules.Resolve(parseRequest(t, line), inputs)
	requestErr, ok := errors.AsType[*matrix.RequestError](err)
	if !ok || errcode.Of(err) != errcode.InvalidRequest {
		t.Fatalf("%s: expected a *RequestError, got %s, %v", line, resolution.Build.Cell(), err)
	}
	if strings.Contains(err.Error(), "%!") {
		t.Fatalf("%s: the message has a formatting error: %v", line, err)
	}
	return requestErr
}

func assertErrorContains(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, expected one that contains %q", err, part)
	}
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func newCheckoutInputs(version string) matrix.ResolveInputs {
	return matrix.ResolveInputs{Source: &spec.Source{Version: version, Digest: "sha256:1"}}
}

func withHost(inputs matrix.ResolveInputs, os, glibc, gcc, bazel string) matrix.ResolveInputs {
	inputs.Host = &matrix.Host{
		OS: os, Glibc: glibc, Python: "3.11", Bazel: bazel,
		Compiler: spec.Compiler{Name: "gcc", Version: gcc, Path: "/usr/bin/gcc"},
	}
	return inputs
}

// listProperties flattens a Build into "kind value" lines for table-driven tests.
func listProperties(b spec.Build) []string {
	lines := []string{
		"cell " + b.Cell(), "label " + b.Wheel.Label, "ref " + b.Source.Ref, "bazel " + b.Bazel.Version, "cpu " + b.CPU.Name,
		"cc " + b.Compiler.Path, "python " + b.Python.Origin, "era " + string(b.Recipe.Era), "lookup " + string(b.Recipe.PythonLookup),
	}
	for kind, items := range map[string][]string{
		"flag": slices.Concat(b.Recipe.Flags, b.Recipe.RunFlags), "feature": b.Recipe.Features, "package": b.Python.Packages, "no-deps": b.Python.PackagesNoDeps,
		"import": b.Python.Imports, "constraint": b.Wheel.Constraints,
	} {
		for _, item := range items {
			lines = append(lines, kind+" "+item)
		}
	}
	for name, value := range b.Recipe.Env {
		lines = append(lines, "env "+name+"="+value)
	}
	for name, value := range b.Distro.BuildArgs {
		lines = append(lines, "arg "+name+"="+value)
	}
	for _, download := range b.Recipe.Downloads {
		lines = append(lines, "download "+download.SHA256[:8])
	}
	for _, patch := range b.Patches {
		lines = append(lines, "patch "+patch.Name)
	}
	slices.Sort(lines)
	return lines
}

// assertProperties checks listProperties(b) for each expected line. A line that starts with "no " must be absent.
func assertProperties(t *testing.T, b spec.Build, expected ...string) {
	t.Helper()
	actual := listProperties(b)
	for _, property := range expected {
		if line, negated := strings.CutPrefix(property, "no "); slices.Contains(actual, line) == negated {
			t.Errorf("%s: expected %q in\n%s", b.Cell(), property, strings.Join(actual, "\n"))
		}
	}
}
