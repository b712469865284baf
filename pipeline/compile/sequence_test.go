package compile

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/buildlog"
)

func TestSequenceStopsAtTheFirstErrorAndNamesItsStep(t *testing.T) {
	s := &sequence{ctx: t.Context(), log: buildlog.NewConsoleOnly(io.Discard, "", false, nil)}
	results := []int{
		runIf(s, false, "omitted", func(context.Context) (int, error) { return 1, nil }),
		run(s, "first", func(context.Context) (int, error) { return 2, nil }),
		run(s, "second", func(context.Context) (int, error) { return 3, io.EOF }),
		run(s, "third", func(context.Context) (int, error) { return 4, nil }),
	}
	s.stopIf(func() bool { panic("the condition was evaluated after an error") })
	if failed, ok := errors.AsType[*stepError](s.err); !slices.Equal(results, []int{0, 2, 3, 0}) || !ok || failed.step != "second" || !errors.Is(s.err, io.EOF) {
		t.Errorf("results %v, error %#v", results, s.err)
	}
}

func TestReusedCountIncludesTheWorkOfAKilledBuild(t *testing.T) {
	fake, _ := createFakeTree(t, spec.Build{}, "")
	lock := func() workspace {
		defer fake.env.cleanups.Run()
		w, err := lockWorkspace(t.Context(), fake.env, fake.workspace.keys, fake.tools.compiler)
		requireNoError(t, err)
		return w
	}
	lock().recordCompileStart()
	for _, c := range []struct{ run, progressTotal, expectedReused int }{{1000, 3625, 2625}, {3, 10, 3622}} {
		if counts := lock().countActions(actionSummary{bazel.Summary{Run: c.run}, c.progressTotal}, true); counts.Reused != c.expectedReused {
			t.Errorf("%+v: %+v", c, counts)
		}
	}
}
