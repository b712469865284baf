package matrix

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/matrix/version"
)

const latest = "latest"

var (
	releasePattern          = regexp.MustCompile(`^(?i)(?:(?:tensorflow|tf)[ =_-]*)?([rv]?)(\d+\.\d+)(?:\.x|(\.\d+)(?:[-.]?(rc\d+))?)?$`)
	malformedReleasePattern = regexp.MustCompile(`^(?i)[rv]?\d{1,3}([.,][\d.,x]*)?$`)
	treeVersion             = regexp.MustCompile(`^\d+\.\d+\.\d+[\w.+-]*$`)
	gitRef                  = regexp.MustCompile(`^\w[\w./+-]*$`)
	// unsafeRepo matches URLs that git or ssh would parse as an option or as a remote helper.
	unsafeRepo      = regexp.MustCompile(`^[\s-]|(://|@)\[?-|^[^/[]*::|[[:cntrl:]]`)
	repoCredentials = regexp.MustCompile(`^(?i:https?://[^/]*@|\w+://[^/@]*:[^/]*@)`)
)

// sourceRequest is the parsed --tensorflow and --repo. It is empty for the default and for latest.
type sourceRequest struct {
	number version.Version // a minor or an exact version
	branch string          // a release branch, rX.Y, which also sets version
	ref    string          // any other branch, tag or commit
}

func parseSource(req Request) (sourceRequest, *violation) {
	text := strings.TrimSpace(req.TensorFlow)
	if repoCredentials.MatchString(req.Repo) {
		return sourceRequest{}, newViolation(malformed, "--repo contains credentials, which would be stored in build_info: clone the repository, and use --source")
	}
	if unsafeRepo.MatchString(req.Repo) {
		return sourceRequest{}, newViolation(malformed, "--repo %q is not a git URL such as https://github.com/OWNER/tensorflow", req.Repo)
	}
	if match := releasePattern.FindStringSubmatch(text); match != nil {
		number := match[2] + match[3]
		if match[4] != "" {
			number += "-" + strings.ToLower(match[4])
		}
		requested := sourceRequest{number: version.Parse(number)}
		if strings.EqualFold(match[1], "r") && match[3] == "" {
			requested.branch = "r" + number
		}
		return requested, nil
	}
	switch {
	case strings.EqualFold(text, latest) && req.Repo != "":
		return sourceRequest{}, newViolation(malformed, "--tensorflow latest selects an upstream release: with --repo, pass a branch, tag or commit, or omit --tensorflow")
	case text == "" || strings.EqualFold(text, latest):
		return sourceRequest{}, nil
	case req.Repo == "" && findClosestName(text, []string{latest}) != "":
		return sourceRequest{}, newViolation(malformed, "unknown TensorFlow %q: did you mean latest?", text).
			withFixes(newEditFix(func(r *Request) { r.TensorFlow = latest }))
	case malformedReleasePattern.MatchString(text) || !gitRef.MatchString(text) || strings.Contains(text, ".."):
		return sourceRequest{}, newViolation(malformed, "--tensorflow %q is not a version such as 1.9 or 2.14.1, latest, a branch or a commit", text)
	}
	return sourceRequest{ref: text}, nil
}

// FindSourceToRead returns the tree whose version must be read before req can be resolved, if there is one. A
// malformed request has none, because Resolve rejects it.
func (r *Rules) FindSourceToRead(req Request) (repo, ref string, needed bool) {
	requested, violation := parseSource(req)
	if violation != nil || req.Repo == "" && requested.ref == "" {
		return "", "", false
	}
	ref = cmp.Or(requested.ref, requested.branch)
	if ref == "" && requested.number.IsSet() {
		ref = "v" + r.expandMinor(requested.number).String()
	}
	return cmp.Or(req.Repo, r.data.Repository), cmp.Or(ref, "HEAD"), true
}

// expandMinor returns the patch release that the rules pin for the minor version v.
func (r *Rules) expandMinor(v version.Version) version.Version {
	if v.Precision() == 3 {
		return v
	}
	if release := r.findRelease(v); release != nil {
		return release.Version
	}
	return version.Parse(v.String() + ".0")
}

func (r *Rules) findRelease(v version.Version) *releaseRow {
	return findRow(r.data.Releases, func(row *releaseRow) bool { return row.Version.CompareMinor(v) == 0 })
}

// listPublishedReleases returns the releases that upstream has tagged, the oldest first.
func (r *Rules) listPublishedReleases() []*releaseRow {
	return slices.DeleteFunc(slices.Clone(r.data.Releases), func(row *releaseRow) bool { return row.TreeOnly })
}

// resolveSource sets the TensorFlow version and its release, if the request determines them.
func (s *resolver) resolveSource() {
	requested, violation := parseSource(s.request)
	if violation != nil {
		s.addViolation(violation)
		return
	}
	s.branch = requested.branch
	tree := s.inputs.Source
	switch {
	case tree != nil && !treeVersion.MatchString(tree.Version):
		s.addViolation(newViolation(malformed, "the source declares the version %q, expected a version such as 1.9.0", tree.Version))
	case tree != nil:
		s.tensorflow = version.Parse(tree.Version)
		if tree.Repo == "" && requested.number.IsSet() && s.tensorflow.ComparePrefix(requested.number) != 0 {
			s.addViolation(newViolation(unsupported, "the source is TensorFlow %s, not %s", tree.Version, requested.number).
				withFixes(newEditFix(func(r *Request) { r.TensorFlow = "" })))
		}
		s.selectReleaseForTree()
	case s.request.Repo != "" || requested.ref != "":
		s.addViolation(newViolation(unsupported, "the version of %s is unknown until its tree has been read", cmp.Or(requested.ref, s.request.Repo)))
	case requested.number.IsSet():
		s.tensorflow = s.rules.expandMinor(requested.number)
		s.selectReleaseForTag(requested.number)
	}
}

func (s *resolver) selectReleaseForTree() {
	if s.release = s.rules.findRelease(s.tensorflow); s.release != nil {
		return
	}
	releases := s.rules.listPublishedReleases()
	newest := releases[len(releases)-1]
	if s.tensorflow.Compare(newest.Version) < 0 {
		s.addViolation(newViolation(unsupported, "the source is TensorFlow %s, and the rules cover %s: add its row in a --rules file", s.tensorflow, formatReleaseRange(releases)))
		return
	}
	s.release = newest
	s.addViolation(newViolation(knownToFail, "the source is TensorFlow %s, and the rules end at %s, whose Bazel may not build it: add its row in a --rules file",
		s.tensorflow, newest.getKey()))
}

func (s *resolver) selectReleaseForTag(requested version.Version) {
	s.release = s.rules.findRelease(requested)
	switch {
	case s.release == nil:
		s.addViolation(newViolation(malformed, "unknown TensorFlow %s: the rules cover %s, and --rules adds others", requested, formatReleaseRange(s.rules.listPublishedReleases())).withFixes(varyRelease))
	case s.release.TreeOnly:
		s.addViolation(newViolation(unsupported, "TensorFlow %s is not an upstream release: pass its tree with --source or --repo", requested))
	case s.tensorflow.Compare(s.release.Last) > 0:
		s.addViolation(newViolation(knownToFail, "TensorFlow %s is not a known release: the last %s is %s", requested, s.release.getKey(), s.release.Last).withFixes(varyRelease))
	}
}

// formatReleaseRange formats consecutive releases: "1.13 to 2.11".
func formatReleaseRange(releases []*releaseRow) string {
	switch len(releases) {
	case 0:
		return "none"
	case 1:
		return releases[0].getKey()
	}
	return releases[0].getKey() + " to " + releases[len(releases)-1].getKey()
}

func (s *resolver) describeSource() spec.Source {
	tag := "v" + s.tensorflow.String()
	source := spec.Source{Version: s.tensorflow.String(), Repo: s.rules.data.Repository, Ref: cmp.Or(s.branch, tag)}
	if s.inputs.Source != nil {
		source = *s.inputs.Source
	}
	upstream := strings.TrimSuffix(source.Repo, ".git") == strings.TrimSuffix(s.rules.data.Repository, ".git")
	source.Release = upstream && source.Ref == tag && source.Digest == ""
	return source
}
