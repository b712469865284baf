package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"tfwheel/internal/testenv"
)

const (
	// defaultFiles makes onetree's single cold build take about 90 s on two cores.
	defaultFiles = 100
	// pythonShare is the fraction that includes Python's headers in TensorFlow 2.14: 167 of 5,932 C++ files.
	pythonShare = 0.03
	// The miniature's own compiled C++ files, and those that include Python's headers.
	miniatureFiles, miniaturePythonFiles = 9, 1
)

// A wheel's greeting without and with the patch.
const originalGreeting, patchedGreeting = "hello", "patched"

const greetingPatch = `--- a/tensorflow/core/util/greeting.cc
+++ b/tensorflow/core/util/greeting.cc
@@ -5 +5 @@
-const char* Greeting() { return "` + originalGreeting + `"; }
+const char* Greeting() { return "` + patchedGreeting + `"; }
`

const generatedRules = `package(default_visibility = ["//visibility:public"])

cc_library(
    name = "kernels",
    srcs = glob(["kernel*.cc"]),
    alwayslink = True,
)

cc_library(
    name = "wrappers",
    srcs = glob(["wrapper*.cc"]),
    deps = [
        "@local_config_python//:numpy_headers",
        "@local_config_python//:python_headers",
    ],
    alwayslink = True,
)
`

//go:embed kernel.cc.tmpl
var kernelText string

var kernelTemplate = template.Must(template.New("kernel").Parse(kernelText))

// kernel contains the template parameters of one generated file.
type kernel struct {
	Name                   string
	IncludesPython         bool
	Types                  []string
	Taps                   []int
	Stride, Centre, Bucket int
}

func newKernel(random *rand.Rand, number int, includesPython bool) kernel {
	k := kernel{
		Name: fmt.Sprintf("kernel%03d", number), IncludesPython: includesPython,
		Stride: 1 + random.IntN(4), Centre: random.IntN(100), Bucket: 2 + random.IntN(30),
		Types: []string{[]string{"float", "double"}[random.IntN(2)], []string{"int32_t", "int64_t"}[random.IntN(2)]},
	}
	if includesPython {
		k.Name = fmt.Sprintf("wrapper%03d", number)
	}
	for range 3 + random.IntN(6) {
		k.Taps = append(k.Taps, random.IntN(19)-9)
	}
	return k
}

// countPythonFiles returns the number of generated files that include Python's headers.
func countPythonFiles(fileCount int) int {
	return max(1, int(pythonShare*float64(fileCount+miniatureFiles)+0.5)-miniaturePythonFiles)
}

// generateWorkload writes the miniature into dir, with more C++ files in both of its libraries. The API
// generator imports those, so a separate host configuration compiles them twice, as in TensorFlow.
func generateWorkload(dir string, fileCount int) error {
	generated := filepath.Join(dir, "tensorflow", "generated")
	if _, err := testenv.CopyMiniature(dir); err != nil {
		return err
	}
	if err := os.Mkdir(generated, 0o755); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	for number := range fileCount {
		var text bytes.Buffer
		k := newKernel(random, number, number < countPythonFiles(fileCount))
		if err := errors.Join(kernelTemplate.Execute(&text, k), os.WriteFile(filepath.Join(generated, k.Name+".cc"), text.Bytes(), 0o644)); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(filepath.Join(generated, "BUILD"), []byte(generatedRules), 0o644),
		addDependency(filepath.Join(dir, "tensorflow", "BUILD"), "//tensorflow/core:cpu_feature_guard", "//tensorflow/generated:kernels"),
		addDependency(filepath.Join(dir, "tensorflow", "python", "BUILD"), "@local_config_python//:python_headers", "//tensorflow/generated:wrappers"),
	)
}

// addDependency adds label to the only list in a BUILD file that contains existingLabel.
func addDependency(file, existingLabel, label string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	entry := fmt.Sprintf("%q,", existingLabel)
	if count := strings.Count(string(text), entry); count != 1 {
		return fmt.Errorf("%s lists %s %d times, expected 1", file, existingLabel, count)
	}
	return os.WriteFile(file, []byte(strings.Replace(string(text), entry, fmt.Sprintf("%s %q,", entry, label), 1)), 0o644)
}
