package fsutil

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxInlinedBytes keeps a link to a data set from being hashed and copied as source.
const maxInlinedBytes = 1 << 30

// resolveExternalLink returns the target of the symlink root/name, if that exists and is outside root.
func resolveExternalLink(root, name string) (target string, isExternal bool) {
	target, err := filepath.EvalSymlinks(filepath.Join(root, name))
	resolvedRoot, _ := filepath.EvalSymlinks(root)
	return target, err == nil && !containsPath(resolvedRoot, target)
}

func containsPath(directory, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(directory, "/")+"/")
}

// findInlinedType returns the type of an external link's target, unless that would form a cycle or is too large.
func (w *walker) findInlinedType(name string) (kind fs.FileMode, inline bool) {
	target, isExternal := resolveExternalLink(w.root, name)
	if !isExternal {
		return 0, false
	}
	for parent := name; parent != "."; {
		parent = filepath.Dir(parent)
		if resolved, _ := filepath.EvalSymlinks(filepath.Join(w.root, parent)); containsPath(target, resolved) {
			return 0, false
		}
	}
	info, err := os.Stat(target)
	if err != nil || !IsWithinSize(target, maxInlinedBytes) {
		return 0, false
	}
	return info.Mode().Type(), true
}

// RemoveExternalLinks deletes the symlinks in listing whose targets are outside root, and returns their names.
func RemoveExternalLinks(root string, listing Listing) (removed []string, err error) {
	for name, file := range listing {
		if file.Link == "" {
			continue
		}
		if _, isExternal := resolveExternalLink(root, name); isExternal {
			removed = append(removed, name)
		}
	}
	for _, name := range removed {
		if err := os.Remove(filepath.Join(root, name)); err != nil {
			return nil, err
		}
	}
	return removed, nil
}
