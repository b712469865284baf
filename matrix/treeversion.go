package matrix

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// VersionFiles are the files of a tree that ParseVersion may read.
var VersionFiles = []string{"tensorflow/tf_version.bzl", "tensorflow/core/public/version.h", "tensorflow/tensorflow.bzl"}

var (
	starlarkVersion = regexp.MustCompile(`(?m)^(?:TF_)?VERSION\s*=\s*["'](\d+\.\d+\.\d+[\w.+-]*)["']`)
	versionMacro    = regexp.MustCompile(`(?m)^#\s*define\s+TF_(\w+)[ \t]+(?:(\d+)|"([\w.+-]*)")`)
)

// ParseVersion returns the version that a TensorFlow tree declares, such as "1.9.0" or "2.16.0-rc0".
// read is called with each of VersionFiles in order, and may fail, because no release has all of them.
func ParseVersion(read func(path string) ([]byte, error)) (string, error) {
	var failures []error
	for _, path := range VersionFiles {
		text, err := read(path)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if declared := findDeclaredVersion(string(text)); declared != "" {
			return declared, nil
		}
	}
	missing := fmt.Errorf("the directory is not the root of a TensorFlow tree: no version was found in %s", strings.Join(VersionFiles, " or "))
	return "", errors.Join(append([]error{missing}, failures...)...)
}

func findDeclaredVersion(text string) string {
	if match := starlarkVersion.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	macros := map[string]string{}
	for _, match := range versionMacro.FindAllStringSubmatch(text, -1) {
		macros[match[1]] = match[2] + match[3]
	}
	declared := macros["MAJOR_VERSION"] + "." + macros["MINOR_VERSION"] + "." + macros["PATCH_VERSION"] + macros["VERSION_SUFFIX"]
	if !treeVersion.MatchString(declared) {
		return ""
	}
	return declared
}
