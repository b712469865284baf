//go:build engine

package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"dagger.io/dagger"

	"tfwheel/internal/testenv"
)

func TestEngineBuilderImageBuildsUnderAnyUID(t *testing.T) {
	f := newEngineFixture(t, currentPython)
	f.callDagger(0, makeArgs("builder"), f.flags, makeArgs("export", "--path", "builder.tar"))

	dag := testenv.Must(dagger.Connect(t.Context()))(t)
	defer dag.Close()
	index := f.flags[slices.Index(f.flags, "--pip-index"):][:2]
	report, err := dag.Container().Import(dag.Host().File(filepath.Join(f.dir, "builder.tar"))).WithUser("1000680000:0").
		WithDirectory("/source", dag.Host().Directory(f.sourceDir)).WithFile("/rules.yaml", dag.Host().File(getMiniatureRules())).
		WithExec(append(makeArgs("tfwheel", "build-wheel", "--runner", "host", "--source", "/source", "--rules", "/rules.yaml",
			"--python", currentPython, "--bazel", testenv.EngineBazel), index...)).Stdout(t.Context())
	if failed, ok := err.(*dagger.ExecError); ok { //nolint:errorlint // it is never wrapped
		t.Fatal(failed.Stdout, failed.Stderr)
	}
	f.requireNoError(err)
	f.assertContains(report, " ok ", "pip install")
}
