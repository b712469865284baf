package spec

// PathScope is how much of a path a build may read.
type PathScope string

// A regular file is read in each of these scopes. They differ for a directory.
const (
	ScopeTree     PathScope = "tree"     // every file below it
	ScopeChildren PathScope = "children" // the files directly in it
	ScopeFile     PathScope = "file"     // nothing in it
)

// InputPath is a file or directory outside the source tree that a flag or an rc import names.
type InputPath struct {
	Path  string    `json:"path"`
	Scope PathScope `json:"scope"`
}

// SystemRCFiles are read by Bazel before the tree's files. The second is the path in Debian's package.
var SystemRCFiles = []string{"/etc/bazel.bazelrc", "/etc/bazel/bazelrc"}

// TreeRCFiles are the rc files that Bazel finds in a source tree. The first is for Bazel 0.18 and earlier.
var TreeRCFiles = []string{"tools/bazel.rc", ".bazelrc"}

// ConfigureRC is the rc file that configure generates. A copy in a checkout is never used.
const ConfigureRC = ".tf_configure.bazelrc"
