//go:build real

package packaging_test

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfwheel/internal/testbinary"
	"tfwheel/internal/testenv"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/wheel/wheeltest"
)

// buildExecutable builds tfwheel in a temporary directory, and returns its path.
func buildExecutable(t *testing.T) string {
	return testenv.Must(testbinary.Build(t.TempDir()))(t)
}

// Only the roll's `stage` rule runs here. The other rules require Rocks.
func TestRealRocksRollStagesItsRPM(t *testing.T) {
	roll, index := t.TempDir(), t.TempDir()
	requireNoError(t, os.CopyFS(roll, os.DirFS(filepath.Join(testenv.GetRepositoryRoot(), "examples", "rocks"))))
	for _, name := range []string{"Keras-2.2.5-py3-none-any.whl", "h5py-2.10.0-py3-none-any.whl"} {
		requireNoError(t, os.WriteFile(filepath.Join(index, name), wheeltest.New(name, nil).Zip(t), 0o644))
	}
	rpm := testenv.Must(testenv.InstallExecutable("rpm"))(t)
	runCommand(t, "make", "-C", roll, "stage", "TFWHEEL="+buildExecutable(t), "ARTIFACT="+filepath.Dir(newCentOS7Cell("3.12", "x86-64-v2").Write(t, t.TempDir())),
		"PACKAGE_FLAGS=--runner host --pip-index "+index+" --python "+testenv.Must(testenv.InstallPython("3.12"))(t))

	var node struct {
		Packages []string `xml:"package"`
	}
	var graph struct {
		Edges []struct {
			To string `xml:"to,attr"`
		} `xml:"edge"`
	}
	requireNoError(t, xml.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(roll, "graphs/default/tensorflow.xml")))(t), &graph))
	requireNoError(t, xml.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(roll, "nodes", graph.Edges[0].To+".xml")))(t), &node))
	queryOutput := runCommand(t, rpm, "-qp", "--qf", "%{NAME}\n[%{REQUIRES}\n][%{FILENAMES}\n]", filepath.Join(roll, "RPMS/x86_64/*.rpm"))
	if name, _, _ := strings.Cut(queryOutput, "\n"); !slices.Contains(node.Packages, name) {
		t.Errorf("nodes install %q, and the roll contains %s", node.Packages, name)
	}
	for _, expected := range []string{"\n/usr/bin/python3.12\n", "/Keras-2.2.5.dist-info", "\n/usr/share/Modules/modulefiles/tensorflow/1.14.0-"} {
		if !strings.Contains(queryOutput, expected) {
			t.Errorf("the RPM does not contain %q:\n%s", expected, queryOutput)
		}
	}
}

const easyconfig = "TensorFlow-1.14.0-foss-2017b-Python-3.6.3.eb"

func TestRealEasyBuild(t *testing.T) {
	eb, python := testenv.Must(testenv.InstallExecutable("eb"))(t), testenv.Must(testenv.InstallPython("3.6"))(t)
	executable, prefix := buildExecutable(t), t.TempDir()
	t.Cleanup(func() { fsutil.RemoveAll(prefix) })
	runEasyBuild := func(args ...string) string {
		out, err := process.Command{
			Args: append([]string{eb, "--prefix", prefix, "--allow-use-as-root-and-accept-consequences"}, args...), Dir: prefix, Log: io.Discard,
			Env: []string{"HOME=" + prefix, "TMPDIR=" + prefix, "LMOD_CMD=" + testenv.Must(testenv.InstallExecutable(lmod))(t), "PATH=" + filepath.Dir(eb) + ":" + process.SystemPath},
		}.Output(t.Context())
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return out
	}
	example := filepath.Join(testenv.GetRepositoryRoot(), "examples", "easybuild", easyconfig)
	plan := runEasyBuild(example, "--robot", "--dry-run")
	for _, module := range []string{"Python/3.6.3-foss-2017b", "TensorFlow/1.14.0-foss-2017b-Python-3.6.3"} {
		if !strings.Contains(plan, "(module: "+module+")") {
			t.Errorf("EasyBuild's plan does not contain %s:\n%s", module, plan)
		}
	}

	// A complete build of the miniature. The machine's gcc replaces the foss toolchain, which takes hours to build.
	sources, fetched := filepath.Dir(executable), t.TempDir()
	bundle := runCommand(t, executable, "fetch", "--runner", "host", "--out", fetched, "--python", python, "--cpu", "x86-64-v2", "--check", "smoke",
		"--source", testenv.Must(testenv.CopyMiniature(filepath.Join(t.TempDir(), "source")))(t), "--rules", filepath.Join(testenv.GetRepositoryRoot(), "testdata", "miniature.yaml"),
		"--bazel-binary", testenv.Must(testenv.InstallBazel(testenv.DefaultBazel))(t), "--pip-index", testenv.Must(testenv.CreateWheelhouse("3.6"))(t))
	runCommand(t, "tar", "cf", filepath.Join(sources, "TensorFlow-1.14.0-bundle.tar"), "-C", fetched, filepath.Base(bundle))
	text := strings.Replace(string(testenv.Must(os.ReadFile(example))(t)), "{'name': 'foss', 'version': '2017b'}", "{'name': 'dummy', 'version': ''}", 1)
	modules := filepath.Join(prefix, "modules", "all")
	requireNoError(t, errors.Join(
		os.WriteFile(filepath.Join(sources, easyconfig), []byte(text), 0o644), os.MkdirAll(filepath.Join(modules, "Python"), 0o755),
		os.WriteFile(filepath.Join(modules, "Python", "3.6.3"), []byte("#%Module\nprepend-path PATH "+filepath.Dir(python)+"\n"), 0o644),
	))
	runEasyBuild(filepath.Join(sources, easyconfig))

	got, err := newNode(t).runShell(lmod, `module use "$SITE"; module load TensorFlow; python -c 'import tensorflow; print(tensorflow.__file__)'`, "SITE="+modules)
	if !strings.HasPrefix(got, filepath.Join(prefix, "software", "TensorFlow")) {
		t.Errorf("imported %q and %v", got, err)
	}
}
