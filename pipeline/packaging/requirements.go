package packaging

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/safeurl"
	"tfwheel/pipeline/wheel"
)

// Requirements are the packages to install with TensorFlow, as lines of a pip requirements file.
type Requirements struct {
	Options []string // such as --extra-index-url
	Plain   []string
	// Hashed lines are downloaded separately: with one hash, pip requires hashes for TensorFlow's dependencies too.
	Hashed []string
	// Replaced lines require TensorFlow, and are replaced by the artifact's wheel. Their Extras still apply.
	Replaced, Extras []string
}

// tensorFlowProjects are the distributions that install the package "tensorflow".
var tensorFlowProjects = []string{"tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tf-nightly", "tf-nightly-cpu", "tf-nightly-gpu"}

var (
	lineEnding       = regexp.MustCompile(`\r\n?`)
	comment          = regexp.MustCompile(`(^|\s)#.*`)
	remoteOption     = regexp.MustCompile(`^((-i|--index-url|--extra-index-url|-f|--find-links)[ =]*https?://\S+|(--trusted-host|--only-binary|--no-binary)[ =]+\S+|--pre|--prefer-binary)$`)
	remoteURL        = regexp.MustCompile(`^(\w+\+)?(https?|ssh)://`)
	namedRequirement = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*) *(?:\[([\w., -]*)\])? *($|[<>=!~;(]|--hash|@ *(\w+\+)?(https?|ssh)://)`)
	archiveName      = regexp.MustCompile(`\.(whl|zip|tgz|tar\.\w+)$`)
)

// Add parses data, the content of a requirements file, in UTF-8 or UTF-16 with any line endings.
func (r *Requirements) Add(file string, data []byte) error {
	data = fsutil.DecodeText(data)
	if bytes.IndexByte(data, 0) >= 0 {
		return errcode.Invalidf("%s is not a text file", file)
	}
	var logicalLine string
	for i, line := range strings.Split(lineEnding.ReplaceAllString(string(data), "\n")+"\n", "\n") {
		line, continued := strings.CutSuffix(strings.TrimSpace(comment.ReplaceAllString(line, "")), `\`)
		if logicalLine += line; continued {
			continue
		}
		if err := r.addLine(strings.Join(strings.Fields(logicalLine), " ")); err != nil {
			return errcode.Invalidf("%s, line %d: %w", file, i+1, err)
		}
		logicalLine = ""
	}
	return nil
}

// DropRemoteOptions removes the options that name an index or a page of links.
func (r *Requirements) DropRemoteOptions() {
	r.Options = slices.DeleteFunc(r.Options, func(option string) bool { return strings.Contains(option, "://") })
}

func (r *Requirements) addLine(line string) error {
	parts := namedRequirement.FindStringSubmatch(line)
	switch {
	case line == "":
	case safeurl.ContainsCredentials(line):
		return errors.New("the URL contains credentials, which would appear in logs; use --pip-index with --pip-auth env://NAME")
	case remoteOption.MatchString(line):
		r.Options = append(r.Options, line)
	case line == "--require-hashes": // implied by each line that has one
	case strings.HasPrefix(line, "-"):
		return fmt.Errorf("option %q is not supported: pass each file to --requirements, and a directory of wheels to --pip-index", line)
	case !utf8.ValidString(line) || !remoteURL.MatchString(line) && (parts == nil || archiveName.MatchString(parts[1])):
		return fmt.Errorf("%q is not a requirement such as h5py==2.10.0; for local files, pass their directory to --pip-index", line)
	case parts != nil && slices.Contains(tensorFlowProjects, wheel.NormalizeProject(parts[1])):
		line, _, _ = strings.Cut(line, " --hash")
		r.Replaced = append(r.Replaced, line)
		r.Extras = append(r.Extras, strings.Fields(strings.ReplaceAll(parts[2], ",", " "))...)
	case strings.Contains(line, " --hash"):
		r.Hashed = append(r.Hashed, line)
	default:
		r.Plain = append(r.Plain, line)
	}
	return nil
}
