package packaging_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/publish/publishtest"
	"tfwheel/pipeline/wheel/wheeltest"
)

func TestWheelhouseInstallsWithNoIndex(t *testing.T) {
	python, index := testenv.Must(testenv.InstallPython("3.12"))(t), createIndex(t)
	addSourceDistribution(t, index)
	lockedHash := testenv.Must(fsutil.HashFile(filepath.Join(index, "locked-1-py2.py3-none-any.whl")))(t).SHA256
	out := filepath.Join(t.TempDir(), "my dist")
	userFile := filepath.Join(out, "package-tensorflow-1.14.0-py3.12-centos7.v2", "notes.txt")
	requireNoError(t, errors.Join(os.MkdirAll(filepath.Dir(userFile), 0o755), os.WriteFile(userFile, []byte("notes"), 0o644)))

	summary, progress, err := packageOnHost(t, out, options.Package{
		Artifact: createArtifact(t, newCentOS7Cell("3.12", "x86-64-v2"), createFakeTensorFlow(t, "centos7.v2")), Python: python, Downloads: options.Downloads{PipIndex: index},
		Requirements: writeRequirements(t, "keras # and a comment", "source", "tensorflow==9", "locked==1 --hash=sha256:"+lockedHash, `absent; python_version < "3"`),
	})
	requireNoError(t, err)
	var got []string
	for _, pin := range summary.Packages {
		got = append(got, pin.Name+" "+pin.Version)
	}
	// native 2 requires a newer glibc than CentOS 7's, and proto 2 violates the build's constraints.
	if expected := []string{"keras 2.2.4", "locked 1", "native 1", "proto 1", "source 1", "tensorflow 1.14.0+centos7.v2"}; !slices.Equal(got, expected) {
		t.Errorf("packaged %q, expected %q", got, expected)
	}
	if summary.Import.Status != artifact.Passed || !strings.Contains(progress, "replaces the requirement tensorflow==9") {
		t.Errorf("import: %v; progress: %s", summary.Import, progress)
	}
	if backups, _ := filepath.Glob(filepath.Join(out, ".*", "*", "notes.txt")); len(backups) != 1 || summary.Directory != filepath.Dir(userFile) {
		t.Errorf("output directory %s, expected %s; backups of its previous file: %q", summary.Directory, userFile, backups)
	}

	wheelhouse, target := filepath.Join(t.TempDir(), "moved"), t.TempDir()
	requireNoError(t, os.Rename(filepath.Join(summary.Directory, packaging.WheelhouseDir), wheelhouse))
	install := []string{python, "-m", "pip", "install", "--no-index", "--require-hashes", "-r", filepath.Join(wheelhouse, packaging.PinsFile), "--target", target}
	runCommand(t, install...)
	if label := runCommand(t, python, "-c", "import site, sys; site.addsitedir(sys.argv[1]); import keras, source; print(keras.tensorflow.LABEL)", target); label != "centos7.v2" {
		t.Errorf("imported %q", label)
	}
	const replacedWheel = "keras-2.2.4-py2.py3-none-any.whl"
	requireNoError(t, os.WriteFile(filepath.Join(wheelhouse, replacedWheel), wheeltest.New(replacedWheel, nil).Zip(t), 0o644))
	if err := (process.Command{Args: install}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "DO NOT MATCH THE HASHES") {
		t.Errorf("a modified wheel returned %v", err)
	}
}

func TestInvalidRequestsAreRejectedBeforeAnyWrite(t *testing.T) {
	python, valid := testenv.Must(testenv.InstallPython("3.12"))(t), newCentOS7Cell("3.12", "x86-64-v2")
	createDist := func(cells ...publishtest.Build) options.Directory {
		return options.Directory(publishtest.WriteArtifacts(t, cells...))
	}
	modifiedWheel := valid.Write(t, t.TempDir())
	requireNoError(t, os.WriteFile(modifiedWheel, []byte("other"), 0o644))
	failed := publishtest.Build{Edit: func(info *artifact.Info) { info.Checks[0].Status = artifact.Failed }}
	conda := newCentOS7Cell("3.12", "x86-64-v2", func(b *spec.Build) { b.Python.Path = "/opt/conda-python/bin/python3.12" })

	for expected, o := range map[string]options.Package{
		"has changed since":       {Artifact: options.Directory(filepath.Dir(modifiedWheel))},
		`check "import" failed`:   {Artifact: createDist(failed)},
		"contains no artifact":    {Artifact: createDist()},
		"contains 2 artifacts":    {Artifact: createDist(valid, newCentOS7Cell("3.12", "x86-64-v3"))},
		"an artifact's directory": {Artifact: options.Directory(modifiedWheel)},
		"the wheel is for 3.6":    {Artifact: createDist(newCentOS7Cell("3.6", "x86-64-v2"))},
		"to --node-python":        {Artifact: createDist(conda)},
		"extra.txt, line 2":       {Requirements: writeRequirements(t, "six", "-e .")},
		"no such file":            {Requirements: []options.File{"absent.txt"}},
		`not "opt"`:               {Prefix: "opt"},
		`not "/"`:                 {Prefix: "/opt/.."},
		`not "/opt/my apps"`:      {Prefix: "/opt/my apps"},
		`not "/opt/a:/b"`:         {Prefix: "/opt/a:/b"},
		`not "/opt/$HOME"`:        {ModuleDir: "/opt/$HOME"},
		"would mix":               {ModuleDir: "/opt/"},
		`not "a} [exit] {"`:       {Modules: []string{"a} [exit] {"}},
		`not "cuda\ngcc"`:         {Modules: []string{"cuda\ngcc"}},
		"--module none":           {Modules: []string{"cuda", "none"}},
		"--module tensorflow/1":   {Modules: []string{"tensorflow/1"}},
		`not "../tf"`:             {Name: "../tf"},
		`not "1-2"`:               {RPMRelease: "1-2"},
		`not "python3"`:           {NodePython: "python3"},
	} {
		if o.Python = python; o.Artifact == "" {
			o.Artifact = createDist(valid)
		}
		out := filepath.Join(t.TempDir(), "out")
		_, _, err := packageOnHost(t, out, o)
		if errcode.Of(err) != errcode.InvalidRequest || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an invalid-request error that contains %s", err, expected)
		}
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s: --out was written", expected)
		}
	}
}

func TestResolveSelectsModuleDependencies(t *testing.T) {
	cuda := &spec.CUDA{Version: "10.0", CuDNN: "7.4"}
	for _, c := range []struct {
		cuda                *spec.CUDA
		requested, expected []string
	}{
		{nil, nil, nil},
		{cuda, nil, []string{"cuda/10.0", "cudnn/7.4"}},
		{cuda, []string{"CUDA/10.0.130"}, []string{"CUDA/10.0.130"}},
		{cuda, []string{"none"}, nil},
	} {
		layout, err := packaging.Layout{Python: "/usr/bin/python3", Modules: c.requested}.Resolve(artifact.Info{Cell: "tf1.14.0", Build: spec.Build{CUDA: c.cuda}})
		if err != nil || !slices.Equal(layout.Modules, c.expected) {
			t.Errorf("--module %q returned %q and %v, expected %q", c.requested, layout.Modules, err, c.expected)
		}
	}
}
