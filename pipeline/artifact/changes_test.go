package artifact

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestListPins(t *testing.T) {
	pins := Inputs{Packages: map[string]string{"six-1.16.0": "a", "numpy-1.18.5": "b"}}.ListPins()
	if diff := cmp.Diff([]string{"numpy==1.18.5", "six==1.16.0"}, pins); diff != "" {
		t.Error(diff)
	}
}

func TestListChanges(t *testing.T) {
	oldHash, newHash := strings.Repeat("a", 64), strings.Repeat("b", 64)
	previous := Inputs{Image: "centos@sha256:" + oldHash, Source: oldHash, Bazel: oldHash, Packages: map[string]string{"six-1": oldHash, "mock-1": oldHash}}
	for name, c := range map[string]struct {
		current  Inputs
		expected []string
	}{
		"identical":    {previous, nil},
		"empty fields": {Inputs{Toolchain: newHash}, nil},
		"image":        {Inputs{Image: "centos@sha256:" + newHash}, []string{"the image (centos@sha256:aaaaaaaaaaaa, now centos@sha256:bbbbbbbbbbbb)"}},
		"packages": {
			Inputs{Packages: map[string]string{"six-2": newHash, "mock-1": oldHash}},
			[]string{"the package six-1 (aaaaaaaaaaaa, now absent)", "the package six-2 (absent, now bbbbbbbbbbbb)"},
		},
	} {
		if diff := cmp.Diff(c.expected, c.current.ListChanges(previous)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
