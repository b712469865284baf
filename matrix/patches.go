package matrix

import (
	"fmt"

	"tfwheel/matrix/spec"
	"tfwheel/matrix/version"
)

// loadPatches reads the embedded diff of each row of the patches table.
func (r *Rules) loadPatches() error {
	for _, row := range r.data.Patches {
		diff, err := embedded.ReadFile("data/patches/" + row.Name + ".patch")
		if err != nil {
			return fmt.Errorf("patches: %q is not a built-in patch; pass other patches with --patch", row.Name)
		}
		row.patch = spec.NewPatch(row.Name, string(diff))
		row.patch.BuiltIn, row.patch.Reason, row.patch.Source = true, row.Reason, row.Source
	}
	return nil
}

// selectPatches returns the built-in patches whose condition matches, followed by the user's.
func (s *resolver) selectPatches() []spec.Patch {
	var patches []spec.Patch
	for _, row := range s.rules.data.Patches {
		if !row.Disabled && row.When.matches(&s.selection) {
			patches = append(patches, row.patch)
		}
	}
	// The patches of a bundle include the built-in patches of the request that fetched it.
	return append(patches, spec.Build{Patches: s.inputs.Patches}.UserPatches()...)
}

// ListPatches returns every built-in patch that some build of tensorflowVersion selects.
func (r *Rules) ListPatches(tensorflowVersion string) []spec.Patch {
	var patches []spec.Patch
	for _, row := range r.data.Patches {
		if !row.Disabled && row.When.TensorFlow.Matches(version.Parse(tensorflowVersion)) {
			patches = append(patches, row.patch)
		}
	}
	return patches
}
