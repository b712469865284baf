package matrix_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix"
)

func resolveMatrixFile(text string) (cells []string, skipped []matrix.Skipped, err error) {
	m, err := matrix.ParseMatrix([]byte(text))
	if err != nil {
		return nil, nil, err
	}
	all, err := m.Cells()
	if err != nil {
		return nil, nil, err
	}
	resolutions, skipped, err := rules.ResolveAll(all, nil)
	for _, resolution := range resolutions {
		cells = append(cells, resolution.Build.Cell())
	}
	return cells, skipped, err
}

func TestExampleMatrix(t *testing.T) {
	cells, skipped, err := resolveMatrixFile(string(readFile(t, "../examples/matrix.yaml")))
	if err != nil || len(cells) != 17 || len(skipped) != 4 {
		t.Fatalf("cells %q, skipped %q, %v", cells, skipped, err)
	}
	if last := cells[len(cells)-1]; !strings.HasPrefix(last, "tf2.10.1-py3.10-ubuntu22.04.v3.h") {
		t.Errorf("the include entry resolved to %s", last)
	}
	if !strings.Contains(skipped[0].String(), "not 3.7") {
		t.Errorf("skipped %s", skipped[0])
	}
}

func TestMatrixFileSyntaxVariants(t *testing.T) {
	expected := []string{"tf2.10.1-py3.9-ubuntu22.04.v3", "tf2.10.1-py3.10-ubuntu22.04.v3"}
	for _, text := range []string{
		"os: ubuntu22.04\npython: [3.9, 3.10]\ntensorflow: 2.10\n",
		"\ufeffOS: [Ubuntu22.04]\r\nPython:\r\n  - '3.9'\r\n  - 3.10\r\nTensorFlow: \"2.10\"\r\n",
		"---\nos: ubuntu22.04\npythons: 3.9, 3.10\ntensorflow: 2.10\nBUILD_ON: jammy\nbazel_args: -c opt\ninclude:\n---\n",
		`{"os": "ubuntu22.04", "python": [3.9, 3.10, "py39"], "tensorflow": [2.10, "v2.10.1"]}`,
		"os: ubuntu22.04\npython: [3.8, 3.9, 3.10]\ntensorflow: 2.10.1\nexclude: {python: py38, tensorflow: 2.10}\n",
		"os: ubuntu22.04\npython: 3.9\ntensorflow: 2.10\ninclude: [{python: 3.10}]\n",
		"include: [{os: ubuntu22.04, python: [3.9, 3.10], tensorflow: 2.10, configure: {TF_ENABLE_XLA: yes}}]\nconfigure: TF_ENABLE_XLA=0\n",
	} {
		actual, _, err := resolveMatrixFile(text)
		if diff := cmp.Diff(expected, actual); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestInvalidMatrixFiles(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                      "empty",
		"os:\n\t- fedora28":                     "a tab",
		"- fedora28":                            "line 1: expected keys",
		"os: fedora28\npyton: 3.6":              `line 2: unknown key "pyton" (did you mean python?)`,
		"os: fedora28\nOS: centos7":             "line 2: duplicate key os",
		"os: fedora28\npython:":                 "line 2: python has no values",
		"os: [fedora: 28]":                      "line 1: os accepts only scalar values",
		"os: fedora28\n---\nos: centos7":        "line 2: a second YAML document",
		"os: fedora28\nlabel: [a, b]":           "line 2: label accepts one value, not 2",
		"os: fedora28\nforce: maybe":            "line 2: force",
		"os: fedora28\nexclude: [{label: x}]":   `line 2: unknown key "label"`,
		"os: fedora28\nexclude: [{}]":           "line 2: expected keys",
		"os: centos7\nexclude: [{os: cetnos7}]": "line 2: the exclude entry matches no cell",
		"os: centos7\nexclude: [{os: centos7}]": "excludes them all",
		"os: [fedora28, fedroa27]":              "did you mean fedora27",
		"python: [2.7, 3.5]\ntensorflow: 2.19":  "no cell of the matrix can be built",

		"python: 2.7\ntensorflow: 2.19":                             "The nearest valid request",
		"os: fedora28\ninclude: [{python: 3.7, tensorflow: 1.10}]":  "--tensorflow 1.10: TensorFlow 1.10.1 requires",
		"os: fedora28\ninclude: [{base-image: example.com/fedora}]": "two different cells",
		"#" + strings.Repeat(" ", 5<<20):                            "limit of 4 MiB",
	} {
		_, _, err := resolveMatrixFile(text)
		assertErrorContains(t, err, expected)
	}
}

func TestCellLimit(t *testing.T) {
	many := slices.Repeat([]string{"x"}, 100_000)
	_, err := matrix.Matrix{OS: many, Python: many, TensorFlow: many, CPU: many, Bazel: many}.Cells()
	assertErrorContains(t, err, "limit of 100000 cells")
}

func TestResolveAllReturnsInputError(t *testing.T) {
	failure := errors.New("no network")
	_, _, err := rules.ResolveAll([]matrix.Cell{{}}, func(matrix.Request) (matrix.ResolveInputs, error) { return matrix.ResolveInputs{}, failure })
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkResolveTenThousandCells(b *testing.B) {
	m := matrix.Matrix{CPU: []string{"v2", "avx", "v3"}}
	for _, entry := range fullListing.Entries {
		m.OS, m.Python, m.TensorFlow = append(m.OS, entry.OS), append(m.Python, entry.Python), append(m.TensorFlow, entry.TensorFlow...)
	}
	for _, axis := range []*[]string{&m.OS, &m.Python, &m.TensorFlow} {
		*axis = slices.Compact(slices.Sorted(slices.Values(*axis)))
	}
	for b.Loop() {
		cells, _ := m.Cells()
		if _, _, err := rules.ResolveAll(cells, nil); err != nil || len(cells) < 10_000 {
			b.Fatal(fmt.Sprint(len(cells), " cells: ", err))
		}
	}
}

func BenchmarkLoadAndResolve(b *testing.B) {
	for b.Loop() {
		rules, err := matrix.Load()
		if err == nil {
			_, err = rules.Resolve(matrix.Request{OS: "fedora28"}, matrix.ResolveInputs{})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
