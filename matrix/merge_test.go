package matrix_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix"
)

func TestFlagsAndIncludeEntriesMergeIntoTheBase(t *testing.T) {
	base := parseRequest(t, "--os centos7 --label a --cuda-arch T4 --pip-package six --configure A=1 --configure B=1 --bazel-args=-k --force")
	overrides := parseRequest(t, "--label b --cuda-arch V100 --pip-package mock --configure a=0 --bazel-args=-s")
	const merged = "--os centos7 --label b --cuda-arch V100 --pip-package six --pip-package mock --configure B=1 --configure a=0 --force "

	if diff := cmp.Diff(parseRequest(t, merged+"--bazel-args '-k -s'"), base.Override(overrides)); diff != "" {
		t.Errorf("Override:\n%s", diff)
	}
	cells, err := matrix.Matrix{Base: base, Include: []matrix.Request{overrides}}.Cells()
	if diff := cmp.Diff([]matrix.Cell{{Request: parseRequest(t, merged+"--bazel-args=-s"), IsExplicit: true}}, cells); err != nil || diff != "" {
		t.Errorf("Include: %v\n%s", err, diff)
	}
}
