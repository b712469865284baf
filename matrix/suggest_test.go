package matrix_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
)

const noEquivalentRequest = "No valid request preserves all of these flags."

// drawHardwareRequest leaves most flags unset, so that a suggestion can often preserve the others.
func drawHardwareRequest(t *rapid.T) matrix.Request {
	draw := func(name string, values ...string) string {
		return rapid.OneOf(rapid.Just(""), rapid.SampledFrom(values)).Draw(t, name)
	}
	return matrix.Request{
		OS:         draw("os", "centos7", "fedora28", "rocky9", "debian12", "ubuntu24.04"),
		TensorFlow: draw("tensorflow", "1.9", "1.15", "2.9", "2.14", "2.19", "2.21"),
		CPU:        draw("cpu", "v1", "noavx", "core2", "alderlake", "sapphirerapids", "znver5"),
		CUDA:       draw("cuda", "auto", "10.0", "12.6.1"),
		CUDAArch:   strings.Fields(draw("cuda-arch", "RTX5090", "K80", "T4")),
		BazelArgs:  draw("bazel-args", "--copt=-O3", "--config=nokafka"),
	}
}

// listChangedFlags compares command lines, independently of the resolver.
func listChangedFlags(original, suggested matrix.Request) (changed []string) {
	const separator = "\n"
	join := func(r matrix.Request) string {
		return separator + strings.ReplaceAll(strings.Join(r.Flags(), " "), " --", separator+"--") + separator
	}
	for flag := range strings.SplitSeq(strings.TrimSpace(join(original)), separator) {
		if flag != "" && !strings.Contains(join(suggested), separator+flag+separator) {
			changed = append(changed, flag[:strings.IndexAny(flag, " =")])
		}
	}
	return changed
}

func TestSuggestionPreservesFlagsOrReportsChanges(t *testing.T) {
	requests := []matrix.Request{parseRequest(t, "--cuda auto --cuda-arch RTX5090"), parseRequest(t, "--cpu znver5 --tensorflow 2.14")}
	for seed := range 24 {
		requests = append(requests, rapid.Custom(drawHardwareRequest).Example(seed))
	}
	keptCount, changedCount := 0, 0
	for _, original := range requests {
		_, err := rules.Resolve(original, matrix.ResolveInputs{})
		requestErr, rejected := errors.AsType[*matrix.RequestError](err)
		if !rejected {
			continue
		}
		changed := listChangedFlags(original, parseRequest(t, requestErr.Nearest))
		keepsAll := requestErr.Nearest != "" && len(changed) == 0
		if keepsAll == strings.Contains(err.Error(), noEquivalentRequest) {
			t.Fatalf("%s: changes %q, and the error is: %v", original, changed, err)
		}
		if keepsAll {
			keptCount++
		} else {
			requireNoDistroResolves(t, original)
		}
		if requestErr.Nearest == "" {
			continue
		}
		if changedCount += min(1, len(changed)); !slices.Equal(changed, requestErr.Changes) {
			t.Fatalf("%s: changes %q, and reports %q", original, changed, requestErr.Changes)
		}
		requireSameHardware(t, original, mustResolveBuild(t, requestErr.Nearest))
	}
	if keptCount == 0 || changedCount == 0 {
		t.Errorf("%d suggestions kept every flag and %d did not; expected some of each", keptCount, changedCount)
	}
}

func requireNoDistroResolves(t *testing.T, original matrix.Request) {
	if original.OS != "" {
		return
	}
	for os := range strings.FieldsSeq("centos7 fedora28 ubuntu20.04 ubuntu22.04 debian12 debian13") {
		original.OS = os
		// A cell that is not explicit is skipped without a search for a suggestion.
		if _, _, err := rules.ResolveAll([]matrix.Cell{{Request: original}}, nil); err == nil {
			t.Fatalf("%s resolves, and was not suggested", original)
		}
	}
}

func requireSameHardware(t *testing.T, original matrix.Request, suggested spec.Build) {
	if _, _, cpu, err := rules.ResolveTarget("", "", original.CPU); err != nil || original.CPU != "" && suggested.CPU.MissingFeatures(cpu.Features) != nil {
		t.Fatalf("%s: the suggested %s does not run on that CPU (%v)", original, suggested.CPU.Name, err)
	}
	if original.CUDA == "" && len(original.CUDAArch) == 0 {
		return
	}
	capabilities, err := rules.ResolveCapabilities(original.CUDAArch)
	if err != nil || suggested.CUDA == nil || len(capabilities) > 0 && !slices.Equal(capabilities, suggested.CUDA.Arch) {
		t.Fatalf("%s: the suggested %s does not run on that GPU (%v)", original, suggested.Cell(), err)
	}
}

func TestNoSuggestionReplacesTheRequestedHardware(t *testing.T) {
	for _, flags := range []string{
		"--bazel-args=--copt=-march=pentium4",
		"--bazel-args=--copt=-march=native",
		"--cpu native",
	} {
		if err := requireRequestError(t, flags, matrix.ResolveInputs{}); err.Nearest != "" {
			t.Errorf("%s: %v", flags, err)
		}
	}
}
