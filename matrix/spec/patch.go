package spec

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Patch is a unified diff, applied as with `patch -p1`.
type Patch struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Diff   string `json:"diff"`
	// BuiltIn is true for a patch from the rules. It is applied after the user's, is skipped where the
	// tree already contains it or does not match it, and is not part of Build.Variant.
	BuiltIn bool   `json:"built_in,omitempty"`
	Reason  string `json:"reason,omitempty"` // the failure that a built-in patch fixes
	Source  string `json:"source,omitempty"` // the URL that documents Reason
}

// NewPatch returns the Patch for a unified diff.
func NewPatch(name, diff string) Patch {
	return Patch{Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(diff))), Diff: diff}
}

// UserPatches returns the patches from --patch, in order.
func (b Build) UserPatches() []Patch {
	return slices.DeleteFunc(slices.Clone(b.Patches), func(patch Patch) bool { return patch.BuiltIn })
}

// BuiltInPatches returns the patches that the rules selected, in order.
func (b Build) BuiltInPatches() []Patch {
	return slices.DeleteFunc(slices.Clone(b.Patches), func(patch Patch) bool { return !patch.BuiltIn })
}
