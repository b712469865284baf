package packaging_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/output"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/publish/publishtest"
	"tfwheel/pipeline/runner/host"
	"tfwheel/pipeline/wheel/wheeltest"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runCommand returns the stdout of a command, and fails the test if the command fails.
func runCommand(t *testing.T, args ...string) string {
	t.Helper()
	return testenv.Must(process.Command{Args: args, Dir: "/", Env: []string{"HOME=" + t.TempDir()}}.Output(t.Context()))(t)
}

// packageOnHost runs `tfwheel package --runner host`, and also returns its progress output.
func packageOnHost(t *testing.T, out string, o options.Package) (packaging.Summary, string, error) {
	var progress bytes.Buffer
	p := pipeline.Pipeline{Runner: host.New(filepath.Join(t.TempDir(), "cache"), io.Discard, false), Progress: &progress, Output: output.Directory{Path: out, Progress: &progress}}
	defer p.Runner.Close()
	summary, err := p.Package(t.Context(), o)
	return summary, progress.String(), err
}

// createArtifact writes the cell's artifact with the given wheel.
func createArtifact(t *testing.T, cell publishtest.Build, wheel string) options.Directory {
	t.Helper()
	info, _, _ := cell.GenerateFiles()
	info.Wheel = &artifact.Wheel{File: filepath.Base(wheel), SHA256: testenv.Must(fsutil.HashFile(wheel))(t).SHA256}
	dir := t.TempDir()
	requireNoError(t, errors.Join(os.WriteFile(filepath.Join(dir, info.Wheel.File), testenv.Must(os.ReadFile(wheel))(t), 0o644), artifact.Finalize(dir, info)))
	return options.Directory(dir)
}

// newCentOS7Cell returns a cell that uses the distro's Python.
func newCentOS7Cell(python, cpu string, edits ...func(*spec.Build)) publishtest.Build {
	return publishtest.Build{TensorFlow: "1.14.0", OS: "centos7", Python: python, CPU: cpu, Edit: func(info *artifact.Info) {
		info.Build.Distro.Family = "rpm"
		info.Build.Python.Path, info.Build.Wheel.Constraints = "/usr/bin/python"+python, []string{"proto<2"}
		for _, edit := range edits {
			edit(&info.Build)
		}
	}}
}

// createFakeTensorFlow writes a wheel whose dependencies import only if .pth files and namespace packages work.
func createFakeTensorFlow(t *testing.T, label string) string {
	return wheeltest.Write(t, "tensorflow-1.14.0+"+label+"-py2.py3-none-linux_x86_64.whl", wheeltest.Files{
		"tensorflow/__init__.py": "import google.proto, hidden\nLABEL = '" + label + "'\ndef main(): print('cli ' + LABEL)\n",
		"tensorflow-1.14.0+" + label + ".dist-info/entry_points.txt": "[console_scripts]\ntf_cli = tensorflow:main\n",
	}, "Requires-Dist: proto", "Requires-Dist: native")
}

// createIndex returns a directory with the fake's dependencies, and with wheels that pip must not select.
func createIndex(t *testing.T) string {
	dir := t.TempDir()
	addWheel := func(name string, contents wheeltest.Files, fields ...string) {
		requireNoError(t, os.WriteFile(filepath.Join(dir, name), wheeltest.New(name, contents, fields...).Zip(t), 0o644))
	}
	// The .pth line with which setuptools declares a namespace package. Python 2 requires it.
	const namespace = "import sys, types, os; m = sys.modules.setdefault('google', types.ModuleType('google')); " +
		"m.__dict__.setdefault('__path__', []).append(os.path.join(sys._getframe(1).f_locals['sitedir'], 'google'))\n"
	for _, version := range []string{"1", "2"} {
		addWheel("proto-"+version+"-py2.py3-none-any.whl", wheeltest.Files{"google/proto/__init__.py": "", "proto-nspkg.pth": namespace})
	}
	native := wheeltest.Files{"native.pth": "native dir\n", "native dir/hidden.py": "", "native dir/a [1] {b}.txt": ""}
	addWheel("native-1-py2.py3-none-manylinux1_x86_64.whl", native)
	addWheel("native-2-py2.py3-none-manylinux_2_28_x86_64.whl", native)
	addWheel("keras-2.2.4-py2.py3-none-any.whl", wheeltest.Files{"keras.py": "import tensorflow\n", "json.py": "raise SystemExit('shadows the standard library')"})
	addWheel("locked-1-py2.py3-none-any.whl", wheeltest.Files{"locked.py": ""})
	addWheel("locked-2-py2.py3-none-any.whl", wheeltest.Files{"locked.py": ""})
	addWheel("tensorflow-9-py2.py3-none-any.whl", nil)
	addWheel("tensorflow_gpu-9-py2.py3-none-any.whl", nil)
	addWheel("needs_gpu-1-py2.py3-none-any.whl", nil, "Requires-Dist: tensorflow-gpu")
	addWheel("conflicting-1-py2.py3-none-any.whl", nil, "Requires-Dist: proto>1")
	addWheel("native-0-py2.py3-none-any.whl", nil)
	return dir
}

// addSourceDistribution adds a package that has no wheel to index. It contains its own build backend.
func addSourceDistribution(t *testing.T, index string) {
	const wheelName = "source-1-py3-none-any.whl"
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressor)
	for name, content := range map[string]string{
		"pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
		"backend.py":     "import os, shutil\ndef build_wheel(to, *a, **k): return os.path.basename(shutil.copy('" + wheelName + "', to))\n",
		wheelName:        string(wheeltest.New(wheelName, wheeltest.Files{"source.py": ""}).Zip(t)),
	} {
		requireNoError(t, archive.WriteHeader(&tar.Header{Name: "source-1/" + name, Mode: 0o644, Size: int64(len(content))}))
		testenv.Must(io.WriteString(archive, content))(t)
	}
	requireNoError(t, errors.Join(archive.Close(), compressor.Close(), os.WriteFile(filepath.Join(index, "source-1.tar.gz"), buffer.Bytes(), 0o644)))
}

func writeRequirements(t *testing.T, lines ...string) []options.File {
	return []options.File{options.File(wheeltest.Save(t, "extra.txt", []byte("\ufeff"+strings.Join(lines, "\r\n"))))}
}
