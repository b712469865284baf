package matrix_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
)

const patchedRequest = "--os ubuntu20.04 --tensorflow 1.15"

func TestBuiltInPatchesPrecedeUserPatches(t *testing.T) {
	resolved := mustResolve(t, patchedRequest, matrix.ResolveInputs{Patches: []spec.Patch{spec.NewPatch("user.patch", "diff")}})
	patches := resolved.Build.Patches
	if first, last := patches[0], patches[len(patches)-1]; !first.BuiltIn || !strings.Contains(first.Diff, "gettid") || last.Name != "user.patch" {
		t.Errorf("expected grpc-gettid first and user.patch last, got %+v", patches)
	}
	if text := resolved.String(); !strings.Contains(text, "built in: "+patches[0].Reason) {
		t.Errorf("the plan does not show the built-in patch:\n%s", text)
	}
	// A bundle passes its stored patches as ResolveInputs.Patches.
	if diff := cmp.Diff(resolved.Build, mustResolve(t, patchedRequest, matrix.ResolveInputs{Patches: patches}).Build); diff != "" {
		t.Errorf("resolving with the stored patches changed the Build:\n%s", diff)
	}
}

func TestRulesFileDisablesBuiltInPatch(t *testing.T) {
	custom, err := matrix.Load([]byte("patches: [{name: grpc-gettid, disabled: true}]"))
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := custom.Resolve(parseRequest(t, patchedRequest), matrix.ResolveInputs{})
	if err != nil {
		t.Fatal(err)
	}
	assertProperties(t, resolved.Build, "no patch grpc-gettid", "patch rules-docker-archive")

	_, err = matrix.Load([]byte("patches: [{name: unknown}]"))
	assertErrorContains(t, err, `"unknown" is not a built-in patch`)
}
