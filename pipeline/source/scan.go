package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
)

// Inspect returns the Digest of the checkout at root, and its Commit if it has one. followLinks is
// true where the build can read the targets of symlinks that leave the checkout.
func Inspect(root string, followLinks bool) (spec.Source, error) {
	listing, err := newScan(root, followLinks).ListFiles(root)
	return spec.Source{Digest: listing.Digest(), Commit: readHeadCommit(os.DirFS(filepath.Join(root, ".git")))}, err
}

// newScan excludes the files that git, Bazel, configure, Python and tfwheel create in a checkout.
func newScan(root string, followLinks bool) fsutil.Scanner {
	return fsutil.Scanner{InlineExternalLinks: followLinks, Skip: func(name string, entry fs.DirEntry) bool {
		switch {
		case slices.Contains([]string{".git", "__pycache__"}, entry.Name()):
			return true
		case entry.IsDir():
			return fsutil.Exists(root, name, artifact.InfoJSON) && fsutil.Exists(root, name, artifact.LogFile) || fsutil.Exists(root, name, cache.TagFile)
		default:
			return name == spec.ConfigureRC || name == "tools/python_bin_path.sh" || entry.Type() == fs.ModeSymlink && strings.HasPrefix(name, "bazel-")
		}
	}}
}

// readHeadCommit parses .git, because the environment that inspects a checkout has no executables.
func readHeadCommit(git fs.FS) string {
	head, _ := fs.ReadFile(git, "HEAD")
	ref, symbolic := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: ")
	if !symbolic {
		return ref
	}
	if loose, err := fs.ReadFile(git, ref); err == nil {
		return strings.TrimSpace(string(loose))
	}
	packed, _ := fs.ReadFile(git, "packed-refs")
	if match := regexp.MustCompile(`(?m)^(\w+) ` + regexp.QuoteMeta(ref) + `$`).FindSubmatch(packed); match != nil {
		return string(match[1])
	}
	return ""
}
