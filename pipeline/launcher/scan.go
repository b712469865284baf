package launcher

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A header is frequent if this percentage of a tree's files, and at least minIncluderCount, include it.
const (
	minIncluderPercent = 4
	minIncluderCount   = 20
)

// FindFrequentHeaders returns the sorted include names that are worth precompiling in the tree at root:
// those that many of its C++ files include, and the third-party headers that those depend on.
func FindFrequentHeaders(root string) ([]string, error) {
	includesByPath, includerCounts := map[string][]string{}, map[string]int{}
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		extension := filepath.Ext(path)
		if !entry.Type().IsRegular() || extension != ".h" && !slices.Contains(sourceExtensions, extension) || strings.HasSuffix(path, "_test"+extension) {
			return nil
		}
		content, err := fs.ReadFile(tree, path)
		includesByPath[path] = listIncludes(content)
		for _, operand := range includesByPath[path] {
			includerCounts[trimDelimiters(operand)]++
		}
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "scan includes", Path: root, Err: err}
	}

	frequent, visited := map[string]bool{}, map[string]bool{}
	var addThirdParty func(path string)
	addThirdParty = func(path string) {
		if visited[path] {
			return
		}
		visited[path] = true
		for _, operand := range includesByPath[path] {
			name := trimDelimiters(operand)
			if _, isInTree := includesByPath[name]; isInTree {
				addThirdParty(name)
			} else if topDirectory, _, _ := strings.Cut(name, "/"); operand[0] == '"' && !strings.HasPrefix(path, topDirectory+"/") {
				frequent[name] = true
			}
		}
	}
	for name, count := range includerCounts {
		if count >= max(minIncluderCount, len(includesByPath)*minIncluderPercent/100) {
			frequent[name] = true
			addThirdParty(name)
		}
	}
	return slices.Sorted(maps.Keys(frequent)), nil
}

// listIncludes returns the distinct #include operands in content, with their delimiters.
func listIncludes(content []byte) (operands []string) {
	for line := range bytes.Lines(content) {
		if rest, ok := bytes.CutPrefix(line, []byte("#include ")); ok {
			if fields := bytes.Fields(rest); len(fields) > 0 && len(fields[0]) > 2 {
				operands = append(operands, string(fields[0]))
			}
		}
	}
	slices.Sort(operands)
	return slices.Compact(operands)
}
