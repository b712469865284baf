package wheel

import (
	"fmt"
	"slices"
	"strings"
)

// CompareMetadata describes each field of a METADATA file that does not match the file name.
func (n Name) CompareMetadata(metadata []byte) (mismatches []string) {
	for _, pair := range [][2]string{{findField(metadata, "Name"), n.Distribution}, {findField(metadata, "Version"), n.FullVersion()}} {
		// Tools differ in case and separators, and pip ignores both.
		if NormalizeProject(pair[0]) != NormalizeProject(pair[1]) {
			mismatches = append(mismatches, fmt.Sprintf("METADATA has %q where the file name has %q", pair[0], pair[1]))
		}
	}
	return mismatches
}

// CompareTags describes the mismatch between the tags of a WHEEL file and the file name, if there is one.
func (n Name) CompareTags(wheelFile []byte) (mismatches []string) {
	declared, fileNameTag := findFields(wheelFile, "Tag"), n.Python+"-"+n.ABI+"-"+n.Platform
	if slices.Equal(expandTags(declared...), expandTags(fileNameTag)) {
		return nil
	}
	return []string{fmt.Sprintf("WHEEL has the tags %q where the file name has %s", declared, fileNameTag)}
}

// expandTags expands compressed tag sets such as "py2.py3-none-any" to a sorted list of distinct tags.
func expandTags(tags ...string) []string {
	const maxTagCount = 1000 // a crafted tag set could expand to billions
	var expanded []string
	for _, tag := range tags {
		python, rest, _ := strings.Cut(tag, "-")
		abi, platform, _ := strings.Cut(rest, "-")
		for pythonTag := range strings.SplitSeq(python, ".") {
			for abiTag := range strings.SplitSeq(abi, ".") {
				for platformTag := range strings.SplitSeq(platform, ".") {
					if expanded = append(expanded, pythonTag+"-"+abiTag+"-"+platformTag); len(expanded) > maxTagCount {
						return tags
					}
				}
			}
		}
	}
	slices.Sort(expanded)
	return slices.Compact(expanded)
}
