package index

import (
	"slices"
	"strings"
	"testing"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish/publishtest"
)

// resolveNightly resolves a build of the branch r1.9 at the commit that consists of the digit day.
func resolveNightly(day int, request matrix.Request) testBuild {
	request.OS, request.Python, request.TensorFlow = "fedora28", "3.6", "r1.9"
	rules := must(matrix.Load())
	source := spec.Source{Version: "1.9.0", Repo: "https://github.com/tensorflow/tensorflow", Ref: "r1.9", Commit: strings.Repeat(string(rune('0'+day)), 40)}
	build := must(rules.Resolve(request, matrix.ResolveInputs{Source: &source})).Build
	return testBuild{Label: build.Wheel.Label, Edit: func(info *artifact.Info) {
		info.Build, info.Cell, info.Started = build, build.Cell(), info.Started.AddDate(0, 0, day)
	}}
}

func TestNightlyBuildsShareOneIndex(t *testing.T) {
	siteDirectory := t.TempDir()
	var branchIndex string
	for day := 1; day <= 3; day++ {
		nightly := resolveNightly(day, matrix.Request{})
		summary, entries := requireWrite(t, Options{Dir: publishtest.WriteArtifacts(t, nightly), Out: siteDirectory})
		if day == 1 {
			branchIndex = entries[0].BranchIndex
		}
		// Each commit keeps its own index too.
		if !strings.HasPrefix(branchIndex, "fedora28.v3.r1.9.h") || !slices.Contains(summary.Variants, branchIndex) || len(summary.Variants) != day+1 {
			t.Fatalf("day %d: branch index %q, all indexes %q", day, branchIndex, summary.Variants)
		}
		page := readTree(siteDirectory)[formatSimplePath(branchIndex)+"tensorflow/"+pageName]
		if strings.Count(page, "<a ") != 1 || !strings.Contains(page, nightly.Label) {
			t.Errorf("day %d: expected only %s in:\n%s", day, nightly.Label, page)
		}
	}

	_, entries := requireWrite(t, Options{Dir: publishtest.WriteArtifacts(t, resolveNightly(4, matrix.Request{Configure: []string{"TF_NEED_GCP=1"}})), Out: t.TempDir()})
	if other := entries[0].BranchIndex; other == "" || other == branchIndex {
		t.Errorf("a build with different settings has the branch index %q", other)
	}
}
