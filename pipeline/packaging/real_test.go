//go:build real

package packaging_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/wheel/wheeltest"
)

const lmod = "/usr/share/lmod/lmod/libexec/lmod"

// node is a temporary root directory for rpm. A symlink makes its prefix available at the path that the packages expect.
type node struct {
	t            *testing.T
	root, prefix string
}

func newNode(t *testing.T) node {
	n := node{t, t.TempDir(), filepath.Join(t.TempDir(), "apps")}
	requireNoError(t, os.Symlink(n.root+n.prefix, n.prefix))
	return n
}

func (n node) runRPM(args ...string) (string, error) {
	command := []string{testenv.Must(testenv.InstallExecutable("rpm"))(n.t), "--root", n.root, "--dbpath", "/rpmdb"}
	if os.Geteuid() != 0 { // rpm calls chroot
		command = append([]string{"unshare", "--map-root-user"}, command...)
	}
	return process.Command{Args: append(command, args...)}.Output(n.t.Context())
}

func (n node) installRPM(s packaging.Summary) {
	n.t.Helper()
	testenv.Must(n.runRPM("-U", "--nodeps", filepath.Join(s.Directory, s.RPM)))(n.t)
}

// runShell runs a script in which `module` calls executable.
func (n node) runShell(executable, script string, env ...string) (string, error) {
	const module = `module() { eval "$("$MODULES" bash "$@" || echo false)"; }; set -e; `
	return process.Command{Args: []string{"bash", "-c", module + script}, Dir: "/", Env: append(env,
		"MODULES="+testenv.Must(testenv.InstallExecutable(executable))(n.t), "MODULEPATH="+n.prefix+"/modulefiles", "HOME="+n.t.TempDir(),
	)}.Output(n.t.Context())
}

func TestRealVariantsInstallSideBySide(t *testing.T) {
	python, n, out := testenv.Must(testenv.InstallPython("3.12"))(t), newNode(t), t.TempDir()
	o := options.Package{
		Python: python, NodePython: python, Prefix: n.prefix + "/", Requirements: writeRequirements(t, "keras"), Downloads: options.Downloads{PipIndex: createIndex(t)},
	}
	modules := map[string]string{}
	for label, cuda := range map[string]*spec.CUDA{"v2": nil, "v3": {Version: "10.0", CuDNN: "7.4"}} {
		o.Artifact = createArtifact(t, newCentOS7Cell("3.12", "x86-64-"+label, func(b *spec.Build) { b.CUDA = cuda }), createFakeTensorFlow(t, label))
		umask := syscall.Umask(0o077)
		summary, progress, err := packageOnHost(t, out, o)
		syscall.Umask(umask)
		requireNoError(t, err)
		if hasNote := strings.Contains(progress, "will load cuda/10.0 and cudnn/7.4"); hasNote != (cuda != nil) {
			t.Errorf("%s has the progress output: %s", label, progress)
		}
		file := filepath.Join(summary.Directory, summary.RPM)
		if got := testenv.Must(n.runRPM("-qp", "--scripts", "--qf", "%{VERSION} %{PAYLOADCOMPRESSOR} %{ARCH}", file))(t); got != "1.14.0+"+label+" gzip x86_64" {
			t.Errorf("rpm reads %q", got)
		}
		for line := range strings.Lines(testenv.Must(n.runRPM("-qp", "--qf", "[%{FILEMODES:perms} %{FILEUSERNAME} %{FILENAMES}\n]", file))(t)) {
			if line[0] != 'l' && !strings.HasPrefix(line, "-rw-r--r-- root") && !strings.HasPrefix(line[1:], "rwxr-xr-x root") {
				t.Errorf("not world-readable: %s", line)
			}
		}
		if _, err := n.runRPM("-U", file); err == nil || !strings.Contains(err.Error(), "glibc >= 2.17 is needed") {
			t.Errorf("a root with no glibc returned %v", err)
		}
		n.installRPM(summary)
		modules[label] = summary.Module
	}
	cpu, gpu := modules["v2"], modules["v3"]

	siteModules, siteHookDir := t.TempDir(), t.TempDir()
	requireNoError(t, os.WriteFile(filepath.Join(siteHookDir, "sitecustomize.py"), []byte("import os; os.environ['SITE_HOOK'] = 'ran'"), 0o644))
	for name, text := range map[string]string{"cuda/10.0": "setenv CUDA 10", "cudnn/7.4": "setenv CUDNN 7"} {
		path := filepath.Join(siteModules, name)
		requireNoError(t, errors.Join(os.Mkdir(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("#%Module\n"+text+"\n"), 0o644)))
	}
	for _, executable := range []string{lmod, "modulecmd"} {
		got, err := n.runShell(executable, `module load `+cpu+`; tf_cli
			python -c 'import json, keras, os; print(keras.tensorflow.LABEL, os.environ["SITE_HOOK"])'
			python -v -c 'import keras' 2>&1 | grep -c 'keras.*pyc matches'
			"$OTHER" -c 'import pkgutil; print(pkgutil.find_loader("tensorflow"))'
			module help `+cpu+`; module unload `+cpu+`; command -v tf_cli || echo gone
			module use "$SITE"; module load `+gpu+`; tf_cli; echo $CUDA $CUDNN`,
			"SITE="+siteModules, "PYTHONPATH="+siteHookDir, "OTHER="+testenv.Must(testenv.InstallPython("2.7"))(t))
		if expected := "cli v2\nv2 ran\n1\nNone\ngone\ncli v3\n10 7"; got != expected || err != nil {
			t.Errorf("%s returned %q and %v, expected %q", executable, got, err, expected)
		}
		if got, err := n.runShell(executable, "module load "+gpu+"; tf_cli"); err == nil || !strings.Contains(err.Error(), "cuda/10.0") {
			t.Errorf("%s, on a site with no CUDA module, returned %q and %v", executable, got, err)
		}
	}

	packages := strings.Fields(testenv.Must(n.runRPM("-qa"))(t))
	testenv.Must(n.runRPM(append([]string{"-V", "--nodeps", "--nouser", "--nogroup"}, packages...)...))(t)
	testenv.Must(n.runRPM(append([]string{"-e"}, packages...)...))(t)
	if remaining := runCommand(t, "find", n.prefix+"/", "-path", "*/tensorflow*"); len(packages) != 2 || remaining != "" {
		t.Errorf("files remain after erasing %q: %s", packages, remaining)
	}
}

func TestRealPython2(t *testing.T) {
	python, n := testenv.Must(testenv.InstallPython("2.7"))(t), newNode(t)
	o := options.Package{
		Artifact: createArtifact(t, newCentOS7Cell("2.7", "x86-64-v2"), createFakeTensorFlow(t, "v2")), Python: python, NodePython: python, Prefix: n.prefix,
		Requirements: writeRequirements(t, "keras", "tensorflow==1.14.0"), Downloads: options.Downloads{PipIndex: createIndex(t)},
	}
	summary, _, err := packageOnHost(t, t.TempDir(), o)
	requireNoError(t, err)
	n.installRPM(summary)
	if got, err := n.runShell(lmod, "module load tensorflow; python -c 'import json, keras'; tf_cli"); got != "cli v2" {
		t.Errorf("got %q and %v", got, err)
	}
	o.Requirements = writeRequirements(t, "conflicting")
	if _, _, err := packageOnHost(t, t.TempDir(), o); err == nil || !strings.Contains(err.Error(), "proto>1") {
		t.Errorf("conflicting requirements returned %v", err)
	}
}

func TestRealFailuresWriteNoOutput(t *testing.T) {
	python, index := testenv.Must(testenv.InstallPython("3.12"))(t), createIndex(t)
	// This machine's executable requires a newer glibc than CentOS 7 has.
	const compiled = "compiled-1-py3-none-linux_x86_64.whl"
	executable := string(testenv.Must(os.ReadFile("/bin/ls"))(t))
	requireNoError(t, os.WriteFile(filepath.Join(index, compiled), wheeltest.New(compiled, wheeltest.Files{"compiled.so": executable}).Zip(t), 0o644))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			http.Error(w, "", http.StatusForbidden)
			return
		}
		testenv.NewIndexHandler(index).ServeHTTP(w, r)
	}))
	defer server.Close()

	for line, expected := range map[string]string{
		"absent":    "No matching distribution found for absent",
		"needs-gpu": "would overwrite the files of tensorflow-1.14.0",
		"compiled":  "would not load on centos7",
		"native==0": "does not import with these packages",
		"locked==1 --hash=sha256:" + strings.Repeat("0", 64): "DO NOT MATCH THE HASHES",
	} {
		out := t.TempDir()
		_, _, err := packageOnHost(t, out, options.Package{
			Artifact: createArtifact(t, newCentOS7Cell("3.12", "x86-64-v2"), createFakeTensorFlow(t, "v2")), Python: python,
			Requirements: writeRequirements(t, line), Downloads: options.Downloads{PipIndex: server.URL, PipAuth: "me:hunter2"},
		})
		if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s returned %v, expected %q and no password", line, err, expected)
		}
		if remaining, _ := os.ReadDir(out); len(remaining) > 0 {
			t.Errorf("%s: the output directory contains %v", line, remaining)
		}
	}
}

func TestRealUnsupportedImportIsNotChecked(t *testing.T) {
	cudaWheel := wheeltest.Write(t, "tensorflow-1.14.0-py3-none-linux_x86_64.whl", wheeltest.Files{
		"tensorflow/__init__.py": "import ctypes; ctypes.CDLL('libcublas.so.0.0')",
	})
	for missing, edit := range map[string]func(*spec.Build){
		"libcublas.so.0.0": func(b *spec.Build) { b.CUDA = &spec.CUDA{Version: "10.0"} },
		"avx9":             func(b *spec.Build) { b.CPU.Features = []string{"avx9"} },
	} {
		summary, _, err := packageOnHost(t, t.TempDir(), options.Package{
			Artifact: createArtifact(t, newCentOS7Cell("3.12", "x86-64-v2", edit), cudaWheel),
			Python:   testenv.Must(testenv.InstallPython("3.12"))(t), Downloads: options.Downloads{PipIndex: t.TempDir()},
		})
		if err != nil || summary.Import.Status != artifact.NotChecked || summary.Import.Detail != "this machine does not have "+missing {
			t.Errorf("without %s: %v and %v", missing, summary.Import, err)
		}
	}
}

func TestRealTensorFlow(t *testing.T) {
	tensorflow := testenv.Must(testenv.RepackTensorFlowWheel(testenv.TensorFlow1))(t)
	python, n := testenv.Must(testenv.InstallPython(tensorflow.Python))(t), newNode(t)
	cell := newCentOS7Cell(tensorflow.Python, "x86-64-v2", func(b *spec.Build) {
		b.Distro, b.Python.Bootstrap = spec.Distro{Name: "debian12", Glibc: "2.36", Host: true}, []string{"pip>=20.3,<22"}
	})
	summary, _, err := packageOnHost(t, t.TempDir(), options.Package{
		Artifact: createArtifact(t, cell, tensorflow.Wheel), Python: python, Prefix: n.prefix,
		Requirements: writeRequirements(t, "h5py==2.10.0", "Keras-Preprocessing"), Downloads: options.Downloads{PipIndex: tensorflow.Wheelhouse},
	})
	requireNoError(t, err)
	t.Log(summary)
	if summary.Import.Status != artifact.Passed {
		t.Errorf("import: %v", summary.Import)
	}
	const matmulScript = "import h5py, tensorflow as tf; print(tf.__version__, tf.Session().run(tf.matmul([[1, 2]], [[3], [4]])))"
	const expected = "1.14.0 [[11]]"

	n.installRPM(summary)
	got, err := n.runShell(lmod, `module load `+summary.Module+`; saved_model_cli --help | grep -c ^usage:; python -c "$CODE"`, "CODE="+matmulScript)
	if got != "1\n"+expected {
		t.Errorf("from the RPM: %q and %v", got, err)
	}

	env, wheelhouse := t.TempDir(), filepath.Join(summary.Directory, packaging.WheelhouseDir)
	runCommand(t, python, "-m", "venv", env)
	python = filepath.Join(env, "bin", "python")
	runCommand(t, python, "-m", "pip", "install", "--no-index", "--find-links", wheelhouse, "pip>=20")
	runCommand(t, python, "-m", "pip", "install", "--no-index", "--require-hashes", "--no-compile", "-r", filepath.Join(wheelhouse, packaging.PinsFile))
	if got := runCommand(t, python, "-c", matmulScript); got != expected {
		t.Errorf("from the wheelhouse: %q", got)
	}
}
