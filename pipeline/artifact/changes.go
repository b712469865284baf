package artifact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ListPins returns the Python packages as pinned requirements: "numpy==1.18.5".
func (i Inputs) ListPins() (pins []string) {
	for _, name := range slices.Sorted(maps.Keys(i.Packages)) {
		pins = append(pins, strings.Replace(name, "-", "==", 1))
	}
	return pins
}

// ListChanges describes the differences from the inputs of a previous build. It skips a field that is empty in either.
func (i Inputs) ListChanges(previous Inputs) (changes []string) {
	compareValues := func(subject, oldValue, newValue string) {
		if oldValue != newValue && oldValue != "" && newValue != "" {
			changes = append(changes, fmt.Sprintf("%s (%s, now %s)", subject, abbreviateHash(oldValue), abbreviateHash(newValue)))
		}
	}
	compareValues("the image", previous.Image, i.Image)
	compareValues("the source", previous.Source, i.Source)
	compareValues("the compiler, linker or system headers", previous.Toolchain, i.Toolchain)
	compareValues("Bazel", previous.Bazel, i.Bazel)
	compareValues("Python or its packages", previous.Python, i.Python)
	if i.Packages == nil || previous.Packages == nil {
		return changes
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(i.Packages)), maps.Keys(previous.Packages))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		compareValues("the package "+name, cmp.Or(previous.Packages[name], "absent"), cmp.Or(i.Packages[name], "absent"))
	}
	return changes
}

// abbreviateHash truncates the hash at the end of value to 12 characters.
func abbreviateHash(value string) string {
	return value[:min(len(value), strings.LastIndexByte(value, ':')+13)]
}
