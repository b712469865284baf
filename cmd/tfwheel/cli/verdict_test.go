package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish/publishtest"
	"tfwheel/pipeline/wheel/wheeltest"
)

const wheelName = "tensorflow-1.9.0+fedora28.v3-cp36-cp36m-linux_x86_64.whl"

func TestVerifyArtifactsFailsOnAnIncompleteCell(t *testing.T) {
	for _, path := range []string{
		"dist/tf1.9.0-py3.6-centos7.v3/" + wheelName, "dist/tf1.9.0-py3.6-centos7.v3/build.log", "dist/job2/" + wheelName,
		"dist/job2/build_info.yaml", "dist/job2/failed/tf1.9.0-py3.6-centos7.v3/build.log", "dist/tf1.9.0-py3.6-fedora28.v3/extra.whl",
	} {
		f := newFixture(t)
		publishtest.Build{}.Write(t, "dist")
		f.writeFile(path, "truncated")
		f.runCommand("verify-artifacts dist", 1, filepath.Dir(path))
	}
}

func TestVerifyArtifactsIgnoresOtherOutputs(t *testing.T) {
	f := newFixture(t)
	publishtest.Build{}.Write(t, "dist")
	f.runCommand("index dist --out dist/site", 0)
	for _, name := range []string{"bundle-x/bundle.json", "bundle-x/six.whl", "package-x/wheelhouse/six.whl", ".earlier/x/a.whl", "notes.txt"} {
		f.writeFile("dist/"+name, "")
	}
	f.runCommand("verify-artifacts dist", 0)
}

func TestVerifyArtifactsFindsANestedFailure(t *testing.T) {
	f := newFixture(t)
	publishtest.Build{}.Write(t, "dist/job1")
	publishtest.Build{OS: "centos7", Edit: func(info *artifact.Info) { info.Failure = &artifact.Failure{Step: "compile"} }}.Write(t, "dist/job2/failed")
	f.runCommand("verify-artifacts dist", 1, "1 of 2")
}

func TestIndexRejectsARenamedWheel(t *testing.T) {
	for _, c := range [][3]string{{"v3", "v1", "METADATA has"}, {"1.9.0", "1.10.0", "METADATA has"}, {"cp36-cp36m", "cp37-cp37m", "WHEEL has"}} {
		f := newFixture(t)
		_, content, _ := publishtest.Build{}.GenerateFiles()
		f.writeFile("wheels/"+strings.Replace(wheelName, c[0], c[1], 1), string(content))
		f.runCommand("index wheels", 2, c[2])
		f.assertMissing("site")
	}
}

func TestCheckWheelFailsBelowTheRequestedLevel(t *testing.T) {
	f := newFixture(t)
	f.writeFile("python", fakePython36)
	f.runCommand("check-wheel --python ./python "+wheeltest.Write(t, wheelName, nil)+hostFlags, 1, `--check full was not reached, because "install"`)
}

func TestStaticCheckOfPythonAndDistro(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		tags, flags string
		status      int
		output      string
	}{
		{"cp27-cp27m-linux_x86_64", "--os centos7", 1, "cp27mu"},
		{"cp27-cp27mu-linux_x86_64", "--os centos7", 0, ""},
		{"cp27-none-linux_x86_64", "--os centos7", 0, ""},
		{"cp27-cp27m-linux_x86_64", "", 0, ""},
		{"cp313-cp313t-linux_x86_64", "--os debian13", 1, "cp313t"},
		{"cp314-cp314-linux_x86_64", "", 0, "Python 3.14"},
		{"cp314-cp314-linux_x86_64", "--os debian12", 0, "Python 3.14"},
		{"cp36-cp36m-manylinux_2_27_x86_64", "--os Ubuntu:18.04", 0, "ubuntu18.04"},
		{"cp36-cp36m-manylinux_2_28_x86_64", "--os ubuntu18.04", 1, "2.27"},
		{"cp36-cp36m-linux_x86_64", "--os nosuch1", 2, "unknown distro"},
	} {
		f.runCommand("check-wheel --static "+wheeltest.Write(t, "tensorflow-2.0-"+c.tags+".whl", nil)+" "+c.flags, c.status, c.output)
	}
	f.runCommand("check-wheel --os ubuntu18.04 "+wheeltest.Write(t, wheelName, nil), 2, "--static")
}

func TestInputWithoutContentIsRejected(t *testing.T) {
	f := newFixture(t)
	for _, content := range []string{"", "\ufeff \n", "Subject: a commit message without a diff\n", "--- a/x\n+++ b/x\n"} {
		f.writeFile("fix.patch", content)
		f.runCommand("plan --patch fix.patch", 2, "fix.patch contains no diff")
	}
	f.writeFile("fix.patch", "--- a/x\r\n+++ b/x\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n")
	f.runCommand("plan --patch fix.patch", 0)
	f.runCommand("plan --dockerfile "+os.DevNull, 2, "is empty")
}
