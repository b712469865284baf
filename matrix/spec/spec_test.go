package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix/spec"
)

func newBuild() spec.Build {
	return spec.Build{
		Source: spec.Source{Version: "1.9.0", Digest: "sha256:1", Commit: "a"},
		Distro: spec.Distro{Name: "ubuntu22.04"},
		Python: spec.Python{Version: "3.6"},
		CPU:    spec.CPU{Name: "x86-64-v3"},
		Bazel:  spec.Bazel{Version: "0.18.1"},
		Recipe: spec.Recipe{Target: "//wheel"},
		Wheel:  spec.Wheel{Label: "ubuntu22.4.v3"},
	}
}

func TestCellAndTarget(t *testing.T) {
	build := newBuild()
	if cell, target := build.Cell(), build.Target().Name; cell != "tf1.9.0-py3.6-ubuntu22.04.v3" || target != "ubuntu22.04" {
		t.Errorf("default build: cell %s, target %s", cell, target)
	}
	build.CUDA, build.Variant, build.Bazel.Override = &spec.CUDA{Version: "9.0"}, "h1234567", true
	build.CheckOn = &spec.Distro{Name: "debian12"}
	const expected = "tf1.9.0-py3.6-ubuntu22.04.v3.cuda9.0.h1234567-bazel0.18.1-on-debian12"
	if cell, target := build.Cell(), build.Target().Name; cell != expected || target != "debian12" {
		t.Errorf("cell %s, target %s; expected %s, debian12", cell, target, expected)
	}
}

func TestNormalizeLabel(t *testing.T) {
	for text, expected := range map[string]string{
		"": "", "ubuntu22.04": "ubuntu22.4", "+My_Site-01": "my.site.1", "cuda10.00": "cuda10.0", "a..h0012": "a.h0012",
	} {
		if actual := spec.NormalizeLabel(text); actual != expected {
			t.Errorf("NormalizeLabel(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestHashVariant(t *testing.T) {
	// The expected value is from `printf 2:ab1:c | sha256sum`.
	if actual, expected := spec.HashVariant([]string{"ab", "c"}), "h430fb1b"; actual != expected {
		t.Errorf("HashVariant = %s, expected %s", actual, expected)
	}
}

func TestWithSource(t *testing.T) {
	original := newBuild()
	expected := newBuild()
	expected.Source.Commit = "b"
	if diff := cmp.Diff(expected, original.WithSource(spec.Source{Digest: "sha256:1", Commit: "b"})); diff != "" {
		t.Errorf("an equal digest changed more than the commit:\n%s", diff)
	}

	edited := original.WithSource(spec.Source{Digest: "sha256:2"})
	if edited.Variant == "" || edited.Source.Digest != "sha256:2" || edited.Wheel.Label != "ubuntu22.4.v3."+edited.Variant {
		t.Errorf("another digest: variant %q, source %+v, label %q", edited.Variant, edited.Source, edited.Wheel.Label)
	}
	for _, label := range []string{"custom", ""} {
		original.Wheel.Label = label
		if actual := original.WithSource(spec.Source{Digest: "sha256:2"}); actual.Wheel.Label != label || actual.Variant != edited.Variant {
			t.Errorf("label %q became %q, with variant %q", label, actual.Wheel.Label, actual.Variant)
		}
	}
}

func TestValidate(t *testing.T) {
	if err := newBuild().Validate(); err != nil {
		t.Fatal(err)
	}
	for expected, edit := range map[string]func(*spec.Build){
		`"build.source.version" is empty`: func(b *spec.Build) { b.Source.Version = "" },
		`"build.distro.name" is empty`:    func(b *spec.Build) { b.Distro.Name = "" },
		`"build.python.version" is empty`: func(b *spec.Build) { b.Python.Version = "" },
		`"build.bazel.version" is empty`:  func(b *spec.Build) { b.Bazel.Version = "" },
		`"build.recipe.target" is empty`:  func(b *spec.Build) { b.Recipe.Target = "" },
		`"build.cuda.arch" is empty`:      func(b *spec.Build) { b.CUDA = &spec.CUDA{Version: "9.0"} },
		`"build.cuda.version" is "9.x"`:   func(b *spec.Build) { b.CUDA = &spec.CUDA{Version: "9.x", Arch: []string{"7.0"}} },
		`cell name "tf1.9.0-py3.6-a/b`:    func(b *spec.Build) { b.Distro.Name = "a/b" },
	} {
		build := newBuild()
		edit(&build)
		if err := build.Validate(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error is %v, expected one that contains %s", err, expected)
		}
	}
}

func TestMissingFeatures(t *testing.T) {
	cpu := spec.CPU{Features: []string{"sse2", "fma", "avx", "fma"}}
	if actual := cpu.MissingFeatures([]string{"sse2", "avx2"}); !slices.Equal(actual, []string{"fma", "avx"}) {
		t.Errorf("missing features are %q, expected fma and avx", actual)
	}
	if actual := cpu.MissingFeatures(cpu.Features); actual != nil {
		t.Errorf("missing features are %q, expected nil", actual)
	}
}

func TestComponents(t *testing.T) {
	for cuda, expected := range map[*spec.CUDA]string{
		nil: "[]",
		{Version: "12.5", CuDNN: "9.3.0", Hermetic: true}: "[]",
		{Version: "10.0", CuDNN: "7", TensorRT: "5"}:      "[CUDA 10.0 cuDNN 7 TensorRT 5]",
	} {
		if actual := fmt.Sprint(cuda.Components()); actual != expected {
			t.Errorf("%+v: components are %s, expected %s", cuda, actual, expected)
		}
	}
}

func TestComponentMatchesVersion(t *testing.T) {
	cudnn := spec.Component{Name: spec.ComponentCuDNN, Version: "7.1"}
	for full, expected := range map[string]bool{"7.1": true, "7.1.4": true, "7.10": false, "7": false} {
		if cudnn.MatchesVersion(full) != expected {
			t.Errorf("%s matches %s: expected %t", cudnn, full, expected)
		}
	}
}

func TestParseLabelCUDA(t *testing.T) {
	for label, expected := range map[string]string{"centos7.v3.cuda10.0.h1234567": "10.0", "CUDA11": "11", "nocuda10": "", "centos7.v3": ""} {
		if actual := spec.ParseLabelCUDA(label); actual != expected {
			t.Errorf("ParseLabelCUDA(%q) = %q, expected %q", label, actual, expected)
		}
	}
}

func TestPatchFiltersPreserveTheBuild(t *testing.T) {
	builtIn, user := spec.Patch{Name: "built-in", BuiltIn: true}, spec.NewPatch("user", "diff")
	build := spec.Build{Patches: []spec.Patch{builtIn, user}}
	actual := [][]spec.Patch{build.UserPatches(), build.BuiltInPatches(), build.Patches}
	if diff := cmp.Diff([][]spec.Patch{{user}, {builtIn}, {builtIn, user}}, actual); diff != "" {
		t.Error(diff)
	}
}
