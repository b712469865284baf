package plan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/matrix"
	"tfwheel/pipeline/options"
)

func TestValuesWithCommasAreRejoined(t *testing.T) {
	var o options.Plan
	o.PipPackages = strings.Split("numpy>=1.16,<1.19,requests[security,socks],six", ",")
	o.Configure = strings.Split("TF_SYSTEM_LIBS=zlib,curl,TF_NEED_GCP=1", ",")
	cells, err := expandRequests(o, matrix.Request{})
	if err != nil {
		t.Fatal(err)
	}
	actual := slices.Concat(cells[0].Request.PipPackages, cells[0].Request.Configure)
	if expected := []string{"numpy>=1.16,<1.19", "requests[security,socks]", "six", "TF_SYSTEM_LIBS=zlib,curl", "TF_NEED_GCP=1"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func TestFlagsOverrideAMatrixFile(t *testing.T) {
	var o options.Plan
	o.Matrix = options.File(filepath.Join(t.TempDir(), "matrix.yaml"))
	const file = `
os: fedora28
configure: [TF_NEED_GCP=1, TF_NEED_HDFS=1]
bazel-args: --copt=-O1
include: [{python: 2.7, configure: TF_NEED_GCP=1, check: full, bazel-args: --copt=-O2}]
`
	if err := os.WriteFile(string(o.Matrix), []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
	o.Configure, o.Check, o.BazelArgs = []string{"TF_NEED_GCP=0"}, "smoke", "--copt=-O3"
	cells, err := expandRequests(o, matrix.Request{})
	if err != nil || len(cells) != 2 {
		t.Fatalf("got %v, %v", cells, err)
	}
	for i, bazelArgs := range []string{"--copt=-O1 --copt=-O3", "--copt=-O2 --copt=-O3"} {
		r := cells[i].Request
		if !slices.Equal(r.Configure, []string{"TF_NEED_HDFS=1", "TF_NEED_GCP=0"}) || r.Check != "smoke" || r.BazelArgs != bazelArgs {
			t.Errorf("cell %d is %s", i, r)
		}
	}
}
