package compile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/fsutil"
)

// maxInputBytes bounds a directory that a flag names, which is hashed before and after every compile.
const maxInputBytes = 4 << 30

// hashInputPaths adds the files that flags name to hash. Without any, it returns hash itself.
func hashInputPaths(hash string, inputs []spec.InputPath) (string, error) {
	for _, input := range inputs {
		digests, err := hashInputPath(input)
		if err != nil {
			return "", fmt.Errorf("a Bazel flag names %s, which cannot be hashed for the cache keys: %w", input.Path, err)
		}
		hash = fsutil.HashValues(hash, input, digests)
	}
	return hash, nil
}

func hashInputPath(input spec.InputPath) (map[string]string, error) {
	roots, err := listInputRoots(input)
	if err != nil {
		return nil, err
	}
	digests := map[string]string{}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			file, err := fsutil.HashFile(root)
			if err != nil {
				return nil, err
			}
			digests[root] = file.SHA256
			continue
		}
		if !fsutil.IsWithinSize(root+"/", maxInputBytes) {
			return nil, fmt.Errorf("it is larger than %s; name a subdirectory", humanize.IBytes(maxInputBytes))
		}
		// An overridden repository may be a checkout, whose .git changes without its files.
		listing, err := fsutil.Scanner{FollowLinks: true, Skip: func(_ string, entry fs.DirEntry) bool { return entry.Name() == ".git" }}.ListFiles(root)
		if err != nil {
			return nil, err
		}
		digests[root] = listing.Digest()
	}
	return digests, nil
}

// listInputRoots returns the regular files and complete directories in input's scope. A missing path has none.
func listInputRoots(input spec.InputPath) (roots []string, err error) {
	info, err := os.Stat(input.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || input.Path == os.DevNull:
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().IsRegular() || info.IsDir() && input.Scope == spec.ScopeTree:
		return []string{input.Path}, nil
	case !info.IsDir():
		return nil, errors.New("it is not a regular file or a directory")
	case input.Scope == spec.ScopeFile:
		return nil, nil
	}
	entries, err := os.ReadDir(input.Path)
	for _, entry := range entries {
		child := filepath.Join(input.Path, entry.Name())
		if info, err := os.Stat(child); err == nil && info.Mode().IsRegular() {
			roots = append(roots, child)
		}
	}
	return roots, err
}
