package matrix

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// maxFixDepth is the maximum number of fixes between a rejected request and its suggestion.
const maxFixDepth = 3

// These limit the requests that a search resolves, and the selections that it evaluates for all of them,
// so that a request without an alternative is rejected quickly.
const (
	maxAttempts   = 600
	maxCandidates = 30_000
)

// suggestAlternative returns the error for first, with the nearest valid request. A request that only adds flags is
// preferred. Any other is returned with the flags that it changes.
func (s *resolver) suggestAlternative(first *violation) *RequestError {
	requestErr := first.toError()
	var nearest *resolver
	if requestErr.wellFormed = first.severity != malformed; requestErr.wellFormed {
		extended := *first
		extended.fixes = slices.Concat(first.fixes, []fix{enableCUDA, varyRelease, varyDistro, varyBuildOn})
		nearest = s.findNearest(&extended, func(req Request) bool { return len(s.request.listChangedFlags(req)) == 0 })
	}
	if nearest == nil {
		nearest = s.findNearest(first, func(Request) bool { return true })
	}
	if nearest != nil {
		requestErr.Nearest = cmp.Or(nearest.request.String(), "--os "+nearest.distro.Name)
		requestErr.Changes = s.request.listChangedFlags(nearest.request)
	}
	return requestErr
}

// findNearest searches breadth first for an allowed variation that resolves and runs on the requested hardware.
func (s *resolver) findNearest(first *violation, isAllowed func(Request) bool) *resolver {
	type rejected struct {
		*resolver
		violation *violation
	}
	frontier, tried := []rejected{{s, first}}, map[string]bool{}
	candidateCount := 0
	for range maxFixDepth {
		var next []rejected
		for _, from := range frontier {
			for _, req := range from.listVariations(from.violation) {
				if len(tried) == maxAttempts || candidateCount > maxCandidates {
					return nil
				}
				if !isAllowed(req) {
					continue
				}
				flags := req.String()
				if tried[flags] {
					continue
				}
				tried[flags] = true
				attempt := s.rules.newResolver(req, s.inputs)
				if _, violation := attempt.resolve(); violation != nil {
					next = append(next, rejected{attempt, violation})
				} else if s.preservesHardware(attempt) {
					return attempt
				}
				candidateCount += attempt.candidateCount
			}
		}
		frontier = next
	}
	return nil
}

// cpuSelectingFlag matches the Bazel and compiler flags that limit the instruction set.
var cpuSelectingFlag = regexp.MustCompile(`-march=|-mno-(avx|sse|fma)|native_arch`)

// preservesHardware is false if attempt has lost the requested GPU support, or replaced a requested CPU with the default.
// The fixes that set --cpu lower it, or raise it only to what the user's compiler flags require.
func (s *resolver) preservesHardware(attempt *resolver) bool {
	if attempt.gpu == nil && (s.gpu != nil || len(enableCUDA(s)) > 0) {
		return false
	}
	selectsCPU := s.request.CPU != "" || cpuSelectingFlag.MatchString(s.request.BazelArgs+strings.Join(s.request.Configure, " "))
	return !selectsCPU || attempt.request.CPU != "" || attempt.cpuFromFlags
}

func (s *resolver) listVariations(v *violation) []Request {
	var all []Request
	for _, fix := range v.fixes {
		all = append(all, fix(s)...)
	}
	return all
}
