package matrix

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tfwheel/pipeline/fsutil"
)

// The keys of a matrix file that Request.listFields does not return.
const (
	forceKey   = "force"
	includeKey = "include"
	excludeKey = "exclude"
)

// ParseMatrix reads a matrix file, whose keys are the flags of build-matrix, include and exclude.
func ParseMatrix(data []byte) (Matrix, error) {
	if len(data) > maxFileSize {
		return Matrix{}, fmt.Errorf("the matrix file exceeds the limit of %d MiB", maxFileSize>>20)
	}
	// A yaml.Node preserves the text of a scalar, so 3.10 does not become 3.1.
	var document, nextDocument yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(fsutil.DecodeText(data)))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return Matrix{}, errors.New("the matrix file is empty: start with a line such as `python: [2.7, 3.6]`")
	} else if err != nil {
		return Matrix{}, rewriteYAMLError(err)
	}
	if err := decoder.Decode(&nextDocument); err != nil && !errors.Is(err, io.EOF) {
		return Matrix{}, err
	} else if err == nil && !isNull(nextDocument.Content[0]) {
		return Matrix{}, newLineError(&nextDocument, "a second YAML document starts here: a matrix file must contain exactly one")
	}
	reader := matrixReader{budget: maxFileValues}
	return reader.parseMatrix(document.Content[0])
}

// maxFileValues limits the number of values that YAML aliases can expand to.
const maxFileValues = 20 * MaxCells

type matrixReader struct{ budget int }

func newLineError(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// listItems returns the items of a sequence. A single value is a sequence of one.
func listItems(node *yaml.Node) []*yaml.Node {
	switch node = resolveAlias(node); {
	case node.Kind == yaml.SequenceNode:
		return mapSlice(node.Content, resolveAlias)
	case isNull(node):
		return nil
	}
	return []*yaml.Node{node}
}

func listFlagNames() []string {
	return append(mapSlice(new(Request).listFields(), func(f field) string { return f.flag }), forceKey)
}

// parseMapping returns the values of a mapping by key. Keys match regardless of case, punctuation and plural form.
func parseMapping(node *yaml.Node, known []string) (map[string]*yaml.Node, error) {
	if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return nil, newLineError(node, "expected keys with values, such as `python: 3.6`")
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		singular := strings.TrimSuffix(normalizeName(key.Value), "s")
		i := slices.IndexFunc(known, func(name string) bool { return strings.TrimSuffix(normalizeName(name), "s") == singular })
		if i < 0 {
			return nil, newLineError(key, "unknown key %q%s: use %s", key.Value, formatSuggestion(key.Value, known), strings.Join(known, ", "))
		}
		if values[known[i]] != nil {
			return nil, newLineError(key, "duplicate key %s", known[i])
		}
		values[known[i]] = resolveAlias(pair[1])
	}
	return values, nil
}

func (r *matrixReader) parseMatrix(node *yaml.Node) (Matrix, error) {
	values, err := parseMapping(node, append(listFlagNames(), includeKey, excludeKey))
	if err != nil {
		return Matrix{}, err
	}
	m, err := r.parseAxesAndBase(values)
	if err != nil {
		return Matrix{}, err
	}
	if node := values[includeKey]; node != nil {
		if m.Include, err = r.parseEntries(node, listFlagNames(), nil); err != nil {
			return Matrix{}, err
		}
	}
	if node := values[excludeKey]; node != nil {
		if m.Exclude, err = r.parseEntries(node, listFlagNames()[:axisCount], &m); err != nil {
			return Matrix{}, err
		}
	}
	return m, nil
}

// parseEntries expands each entry of list as a matrix. If within is not nil, each must match one of its cells.
func (r *matrixReader) parseEntries(list *yaml.Node, keys []string, within *Matrix) ([]Request, error) {
	var requests []Request
	for _, node := range listItems(list) {
		values, err := parseMapping(node, keys)
		if err != nil {
			return nil, err
		}
		entry, err := r.parseAxesAndBase(values)
		if err != nil {
			return nil, err
		}
		cells, err := entry.Cells()
		if err != nil || len(requests)+len(cells) > MaxCells {
			return nil, newLineError(node, "the matrix exceeds the limit of %d cells", MaxCells)
		}
		for _, cell := range cells {
			if within != nil {
				if err := r.validateExclusion(node, cell.Request, within); err != nil {
					return nil, err
				}
			}
			requests = append(requests, cell.Request)
		}
	}
	return requests, nil
}

// validateExclusion rejects an entry that matches no cell, because a misspelling would otherwise start hours of
// unintended builds.
func (r *matrixReader) validateExclusion(node *yaml.Node, exclude Request, m *Matrix) error {
	for i, matched := range m.newExclusion(exclude) {
		if err := r.consumeBudget(node, len(matched)); err != nil {
			return err
		}
		if f := exclude.listFields()[i]; !slices.Contains(matched, true) {
			return newLineError(node, "the exclude entry matches no cell: %q is not among the matrix's values of %s%s", *f.text, f.flag, formatSuggestion(*f.text, *m.listAxes()[i]))
		}
	}
	return nil
}

func (r *matrixReader) consumeBudget(node *yaml.Node, values int) error {
	if r.budget -= values; r.budget < 0 {
		return newLineError(node, "the matrix file exceeds the limit of %d values", maxFileValues)
	}
	return nil
}

func (r *matrixReader) parseAxesAndBase(values map[string]*yaml.Node) (Matrix, error) {
	var m Matrix
	for i, f := range m.Base.listFields() {
		node := values[f.flag]
		if node == nil {
			continue
		}
		texts, err := r.parseScalars(node, f.flag)
		switch {
		case err != nil:
			return Matrix{}, err
		case i < axisCount:
			if *m.listAxes()[i] = splitList(strings.Join(texts, ",")); len(*m.listAxes()[i]) == 0 {
				return Matrix{}, newLineError(node, "%s has no values: add one, or omit the key to use the default", f.flag)
			}
		case f.list != nil:
			*f.list = texts
		case len(texts) > 1 && f.text != &m.Base.BazelArgs:
			return Matrix{}, newLineError(node, "%s accepts one value, not %d: use include for cells that need another", f.flag, len(texts))
		default:
			*f.text = strings.Join(texts, " ")
		}
	}
	if node := values[forceKey]; node != nil {
		var ok bool
		if m.Base.Force, ok = parseSwitch(node.Value); !ok {
			return Matrix{}, newLineError(node, "force is %q, expected true or false", node.Value)
		}
	}
	return m, nil
}

// parseScalars parses a scalar or a sequence of scalars. The value of configure may also be a mapping.
func (r *matrixReader) parseScalars(node *yaml.Node, key string) ([]string, error) {
	var texts []string
	for _, item := range listItems(node) {
		if err := r.consumeBudget(item, 1+len(item.Content)); err != nil {
			return nil, err
		}
		switch {
		case item.Kind == yaml.MappingNode && key == "configure":
			for pair := range slices.Chunk(item.Content, 2) {
				texts = append(texts, pair[0].Value+"="+resolveAlias(pair[1]).Value)
			}
		case item.Kind != yaml.ScalarNode || isNull(item):
			return nil, newLineError(item, "%s accepts only scalar values: quote a value that contains a colon", key)
		default:
			texts = append(texts, strings.TrimSpace(item.Value))
		}
	}
	return texts, nil
}
