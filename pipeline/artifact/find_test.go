package artifact

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
)

func TestScan(t *testing.T) {
	const cell = "tf1.14.0-py3.6-centos7.v3"
	root := t.TempDir()
	requireNoError(t, os.CopyFS(root, fstest.MapFS{
		"renamed/" + InfoJSON:                       {},
		"renamed/" + InfoYAML:                       {},
		"incomplete/" + cell + "/a.whl":             {},
		"jobs/" + cell + "/" + cell + "/" + LogFile: {}, // a CI job's directory is named after its cell
		FailedDir + "/" + cell + "/b.whl":           {},
		FailedDir + "/c.whl":                        {},
		".earlier/" + cell + "/" + InfoJSON:         {},
		"stock.whl":                                 {},
	}))
	t.Chdir(root)
	expected := Inventory{
		Artifacts: []string{"incomplete/" + cell, "jobs/" + cell + "/" + cell, "renamed"},
		Failed:    []string{FailedDir + "/" + cell},
		Wheels:    []string{"incomplete/" + cell + "/a.whl", "stock.whl"},
	}
	if diff := cmp.Diff(expected, testenv.Must(Scan("."))(t)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"renamed"}, testenv.Must(Find("renamed"))(t)); diff != "" {
		t.Errorf("a root that is an artifact: %s", diff)
	}
	missingDir := filepath.Join(root, "missing")
	_, err := Scan(missingDir)
	assertErrorContains(t, err, missingDir)
}
