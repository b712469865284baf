package matrix

import (
	"cmp"
	"slices"
	"strings"
)

// Override returns r with the values of flags, which take precedence over a matrix file. It is
// mergeRequests, except that flags.BazelArgs is appended to r.BazelArgs.
func (r Request) Override(flags Request) Request {
	flags.BazelArgs = strings.TrimSpace(r.BazelArgs + " " + flags.BazelArgs)
	return mergeRequests(r, flags)
}

// mergeRequests returns base with the fields that overrides sets. A string or CUDAArch is replaced,
// and any other list is appended to. A Configure entry replaces the entries for the same variable.
func mergeRequests(base, overrides Request) Request {
	for _, assignment := range overrides.Configure {
		name, _, _ := cutAssignment(assignment)
		base.Configure = removeAssignment(base.Configure, name)
	}
	if len(overrides.CUDAArch) > 0 {
		base.CUDAArch = nil
	}
	overrideFields := overrides.listFields()
	for i, f := range base.listFields() {
		if f.list != nil {
			*f.list = slices.Concat(*f.list, *overrideFields[i].list)
		} else {
			*f.text = cmp.Or(*overrideFields[i].text, *f.text)
		}
	}
	base.Force = base.Force || overrides.Force
	return base
}
