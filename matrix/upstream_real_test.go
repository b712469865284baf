//go:build real

package matrix_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
)

// sourceClaim states that pattern occurs in paths exactly when predicate is true of a release's Build.
type sourceClaim struct {
	flags     string
	minors    [2]int // the inclusive range, in the form that encodeMinor returns
	pattern   string
	paths     []string
	predicate func(spec.Build) bool
}

func matchProperty(property string) func(spec.Build) bool {
	return func(b spec.Build) bool { return slices.Contains(listProperties(b), property) }
}

const anyMinor = 299

var sourceClaims = map[string]sourceClaim{
	"nogcp removes GCP": {
		minors: [2]int{201, anyMinor}, pattern: `no_gcp_support"\)?: `, predicate: matchProperty("flag --config=nogcp"),
		paths: []string{"tensorflow/core/platform/default/build_config.bzl", "tensorflow/tsl/platform/default", "third_party/xla/third_party/tsl/tsl/platform/default", "third_party/xla/xla/tsl/platform/default"},
	},
	"tools are built with the target's flags": {
		minors: [2]int{107, anyMinor}, pattern: `^build:linux --distinct_host_configuration=false|cfg = .*"target"`,
		paths:     []string{".bazelrc", "tensorflow/python/tools/api/generator/api_gen.bzl"},
		predicate: func(b spec.Build) bool { return b.Recipe.RunsTargetCode },
	},
	"a Python toolchain is registered": {
		minors: [2]int{201, 213}, pattern: `register_toolchains\("@local_config_python`, predicate: matchProperty("lookup configured"),
		paths: []string{"WORKSPACE", "tensorflow/workspace1.bzl"},
	},
	"np.object is used": {
		minors: [2]int{207, 217}, pattern: `np\.object\b`, predicate: matchProperty("constraint numpy<1.24"),
		paths: []string{"tensorflow/python/ops/ragged/ragged_tensor.py", "tensorflow/dtensor/python/layout.py"},
	},
	"configure writes force_python": {
		minors: [2]int{107, anyMinor}, pattern: `build --force_python`, paths: []string{"configure.py"}, predicate: matchProperty("patch force-python"),
	},
	"the nvcc wrapper imports pipes": {
		flags: "--cuda auto", minors: [2]int{107, anyMinor}, pattern: `^import pipes`, predicate: matchProperty("patch nvcc-wrapper-pipes"),
		paths: []string{"third_party/gpus/crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"},
	},
	"nvcc is selected by CUDA_NVCC": {
		flags: "--os rocky9 --cuda auto", minors: [2]int{214, 219}, pattern: `"CUDA_NVCC"`, predicate: matchProperty("flag --repo_env=CUDA_NVCC=1"),
		paths: []string{"third_party/gpus/cuda/hermetic/cuda_configure.bzl"},
	},
	"gpu_prim.h is incompatible with the cub of CUDA 12.8": {
		flags: "--cuda auto", minors: [2]int{218, anyMinor}, pattern: `ThreadLoadVolatilePointer<`, paths: []string{"tensorflow/core/kernels/gpu_prim.h"},
		predicate: func(b spec.Build) bool {
			_, err := rules.Resolve(matrix.Request{TensorFlow: b.Source.Version, CUDA: "12.8"}, matrix.ResolveInputs{})
			return err != nil
		},
	},
}

func TestRealRulesMatchEveryRelease(t *testing.T) {
	clone := os.Getenv("TFWHEEL_TENSORFLOW_CLONE")
	if clone == "" {
		t.Skip("SKIPPED: no rule was compared with its source; set TFWHEEL_TENSORFLOW_CLONE to a TensorFlow clone with all tags")
	}
	versions := map[string]bool{}
	for req := range yieldListedRequests {
		versions[mustResolveBuild(t, "--force --tensorflow "+req.TensorFlow).Source.Version] = true
	}
	for name, claim := range sourceClaims {
		matchCount := 0
		for version := range versions {
			if encodeMinor(version) < claim.minors[0] || encodeMinor(version) > claim.minors[1] {
				continue
			}
			args := []string{"-C", clone, "grep", "--quiet", "-E", claim.pattern, "v" + version, "--"}
			output, err := exec.CommandContext(t.Context(), "git", append(args, claim.paths...)...).CombinedOutput()
			if len(output) > 0 { // git prints nothing for a match or a mismatch
				t.Logf("SKIPPED %q for %s: %s", name, version, strings.TrimSpace(string(output)))
				continue
			}
			if err == nil {
				matchCount++
			}
			if inRules := claim.predicate(mustResolveBuild(t, "--force --tensorflow "+version+" "+claim.flags)); inRules != (err == nil) {
				t.Errorf("%s: %q is %t in the rules and %t in the source", version, name, inRules, err == nil)
			}
		}
		if matchCount == 0 {
			t.Errorf("%q is true of no release in %s", name, clone)
		}
	}
}
