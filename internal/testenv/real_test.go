//go:build real

package testenv

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runIsolated runs a command in dir, with nothing inherited from this process's environment.
func runIsolated(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append([]string{"HOME=" + dir, "PATH=/usr/bin:/bin"}, env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

// createVenv returns the interpreter of a new environment, with packages installed from an index of wheelhouse.
func createVenv(t *testing.T, version, wheelhouse string, packages ...string) string {
	t.Helper()
	index := httptest.NewServer(NewIndexHandler(wheelhouse))
	defer index.Close()
	dir := t.TempDir()
	create := []string{Must(InstallPython(version))(t), "-m", "venv", dir}
	if version == "2.7" {
		create = []string{create[0], "-m", "virtualenv", "--no-download", dir}
	}
	runIsolated(t, dir, nil, create...)
	python := filepath.Join(dir, "bin", "python")
	runIsolated(t, dir, nil, append([]string{python, "-m", "pip", "install", "--index-url", index.URL}, packages...)...)
	return python
}

func TestRealMiniatureBuildsScriptAndWheelTargets(t *testing.T) {
	for _, c := range []struct{ bazel, python string }{{"4", "3.9"}, {"5", "2.7"}, {"6", "3.6"}, {"7", "3.12"}} {
		t.Run("bazel"+c.bazel+"-python"+c.python, func(t *testing.T) {
			bazel, dir := Must(InstallBazel(c.bazel))(t), Must(CopyMiniature(t.TempDir()))(t)
			python := createVenv(t, c.python, Must(CreateWheelhouse(c.python))(t), "numpy", "setuptools", "wheel")
			otherPython := Must(InstallPython("3.11"))(t)
			env := []string{"PYTHON_BIN_PATH=" + python, fmt.Sprintf("PATH=%s:/usr/bin:/bin:%s", filepath.Dir(bazel), filepath.Dir(otherPython))}
			const pip = "tensorflow/tools/pip_package"
			build := []string{
				bazel, "--batch", "--output_base=" + t.TempDir(), "test", "--config=nogcp", "--copt=-DMINIATURE_MARK=marked",
				"--repo_env=WHEEL_NAME=tensorflow_cpu", "//" + pip + ":all", "//tensorflow/core:kernels_test",
			}
			if c.bazel == "7" {
				build = append(build, "--noenable_bzlmod")
			}
			runIsolated(t, dir, env, "./configure")
			runIsolated(t, dir, env, build...)
			// Otherwise Bazel's read-only directories make the cleanup fail for non-root users.
			defer runIsolated(t, dir, env, append(build[:3:3], "clean", "--expunge")...)
			runIsolated(t, dir, nil, "bazel-bin/"+pip+"/build_pip_package", "out")

			script := Must(filepath.Abs("testdata/use_miniature.py"))(t)
			for name, directory := range map[string]string{"tensorflow": "out", "tensorflow_cpu": "bazel-bin/" + pip + "/wheel_house"} {
				runIsolated(t, dir, nil, python, "-m", "pip", "install", "--no-index", "--find-links", directory, name)
				info := runIsolated(t, t.TempDir(), nil, python, script)
				for _, expected := range []string{`"python": "` + c.python + ".", `"mark": "marked"`, `["aws", "hdfs", `} {
					if !strings.Contains(info, expected) {
						t.Errorf("%s reports %s, expected it to contain %s", name, info, expected)
					}
				}
				runIsolated(t, dir, nil, python, "-m", "pip", "uninstall", "--yes", name)
			}
		})
	}
}

func TestRealTensorFlowWheelsInstallAndImport(t *testing.T) {
	for _, version := range []string{TensorFlow1, TensorFlow2} {
		t.Run(version, func(t *testing.T) {
			tensorflow := Must(RepackTensorFlowWheel(version))(t)
			python := createVenv(t, tensorflow.Python, tensorflow.Wheelhouse, "--no-compile", tensorflow.Wheel)
			out := runIsolated(t, t.TempDir(), nil, python, "-c", "import tensorflow as tf; print('is ' + tf.__version__)")
			if !strings.Contains(out, "is "+version) {
				t.Errorf("import printed %s", out)
			}
		})
	}
}

func TestRealTensorFlowSource(t *testing.T) {
	header := Must(os.ReadFile(filepath.Join(Must(DownloadTensorFlowSource214())(t), "tensorflow/core/public/version.h")))(t)
	if !strings.Contains(string(header), "#define TF_MINOR_VERSION 14") {
		t.Errorf("version.h is not that of 2.14:\n%s", header)
	}
}
