//go:build real

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// exportUpstreamTree extracts the files that configure reads from a real 1.x commit.
func (f *fixture) exportUpstreamTree(commit string) string {
	clone := os.Getenv("TFWHEEL_TENSORFLOW_CLONE")
	if clone == "" {
		f.Skip("set TFWHEEL_TENSORFLOW_CLONE to a clone with TensorFlow's 1.x history")
	}
	requiredFiles := []string{"configure", "configure.py", "WORKSPACE", ".bazelrc", "tools/bazel.rc", "tools/tf_env_collect.sh", "tensorflow/core/public/version.h", "third_party/repo.bzl"}
	for name := range strings.FieldsSeq(f.getOutput("git", append([]string{"-C", clone, "ls-tree", "--name-only", commit}, requiredFiles...)...)) {
		f.writeFile(filepath.Join("upstream", name), f.getOutput("git", "-C", clone, "show", commit+":"+name))
	}
	return filepath.Join(f.dir, "upstream")
}

// configureOnlyV1Rules extend configureOnlyRules to every 1.x release.
const configureOnlyV1Rules = configureOnlyRules + `
  - {name: future}
  - {name: numpy-1.14}
  - {name: keras-1.12}
  - {name: keras-1.15}
  - {name: keras-applications}
  - {name: keras-preprocessing}
`

func TestRealTensorFlow1SourcesConfigure(t *testing.T) {
	for _, c := range []struct{ commit, version, bazel, expectedOption string }{
		{"25c197e023", "1.9.0", "0.17.2", "--define with_jemalloc=true"},
		{"8ce231a8eb", "1.12.0", "0.17.2", `TF_NEED_CUDA="0"`},
		{"v1.15.5", "1.15.5", "0.26.1", `TF_CONFIGURE_IOS="0"`},
	} {
		t.Run(c.version, func(t *testing.T) {
			f := newFixture(t, oldPython)
			f.setFlag("--source", f.exportUpstreamTree(c.commit))
			f.setFlag("--rules", f.writeFile("rules.yaml", configureOnlyV1Rules))
			// configure asks Bazel only for its version, so a fake suffices. --force accepts this machine's newer gcc.
			f.flags = append(f.flags, "--force", "--bazel-binary", f.writeFile("bazel", "#!/bin/sh\necho bazel "+c.bazel+"\n"))
			f.assertContains(f.runCommand(0, "plan", "--force", "--python", oldPython, "--source", filepath.Join(f.dir, "upstream")).stdout, "tf"+c.version+"-")
			rc := f.runInShell("cat .tf_configure.bazelrc .bazelrc .tfwheel.bazelrc", append([]string{"shell"}, f.flags...)...)
			f.assertContains(rc, c.expectedOption, "--python_path=\""+f.cacheDir, ".tf_configure.bazelrc", "import %workspace%/.tfwheel.bazelrc", "-D_GLIBCXX_USE_CXX11_ABI=0")
			if strings.Contains(rc, "opt --copt=-march=native") || strings.Contains(rc, "--action_env PYTHON_BIN_PATH") {
				t.Errorf("the rc files contain -march=native or PYTHON_BIN_PATH as --action_env:\n%s", rc)
			}
		})
	}
}
