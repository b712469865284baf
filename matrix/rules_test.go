package matrix_test

import (
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
)

func TestRulesFileAddsAndReplacesRows(t *testing.T) {
	extended, err := matrix.Load([]byte("\ufeff" + `
releases:
  - {version: 2.30.0, pythons: 3.10:3.13, bazel: 7.7.0, compilers: {clang: "18"}}
distros:
  - {name: fedora28, glibc: 2.27, family: rpm, base_image: mirror/f28, compilers: [{name: gcc, version: 8, path: /bin/gcc}]}
`))
	if err != nil {
		t.Fatal(err)
	}
	if resolution, err := extended.Resolve(matrix.Request{}, matrix.ResolveInputs{}); resolution.Build.Source.Ref != "v2.30.0" || resolution.Build.Recipe.Era != spec.EraWheel {
		t.Errorf("the new release gave %s, %v", resolution, err)
	}
	if resolution, err := extended.Resolve(matrix.Request{OS: "fedora28"}, matrix.ResolveInputs{}); resolution.Build.Distro.BaseImage != "mirror/f28" {
		t.Errorf("the replaced distro gave %s, %v", resolution, err)
	}
}

func TestInvalidRulesFiles(t *testing.T) {
	for text, expected := range map[string]string{
		"releases:\n  - {version: 3.0.0, pyhtons: '3'}": `line 2: unknown key "pyhtons"`,
		"\nrelease: []":                                      `line 2: unknown key "release"`,
		"releases:\n  - {version: three}":                    "line 2",
		"conflicts:\n  - {name: x, when: {gcc: '>=5'}}":      "line 2: invalid version range",
		"unusable_flags:\n  - {pattern: '('}":                "line 2",
		"recipes: [{era: wheel}]":                            "row 1 of recipes is missing its name",
		"recipes: [{name: x, era: whel}]":                    `era is script or wheel, not "whel"`,
		"recipes:\n\t- {name: x}":                            "line 2: found character that cannot start any token (look for a tab",
		"releases: [{version: 3.0.0}]":                       "release 3.0.0 requires",
		"distros: [{name: x}]":                               `distro "x" requires`,
		"cpus: [{name: x, extends: y}]":                      "no earlier row",
		"cpus: [{name: x, extends: haswell, march: native}]": "other than native",
	} {
		_, err := matrix.Load([]byte(text))
		assertErrorContains(t, err, expected)
	}
}

func TestEveryRowHasASource(t *testing.T) {
	paths, _ := filepath.Glob("data/*.yaml")
	rows := 0
	for _, path := range paths {
		var file map[string]any
		if err := yaml.Unmarshal(readFile(t, path), &file); err != nil {
			t.Fatal(err)
		}
		for name, table := range file {
			list, _ := table.([]any)
			for i, item := range list {
				if row := item.(map[string]any); row["source"] == nil && row["sources"] == nil {
					t.Errorf("%s: row %d of %s has no source", path, i+1, name)
				}
				rows++
			}
		}
	}
	if rows == 0 {
		t.Error("no rows were read")
	}
}
