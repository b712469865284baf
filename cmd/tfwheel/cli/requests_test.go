package cli

import (
	"os"
	"strings"
	"testing"

	"tfwheel"
	"tfwheel/matrix"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/publish/publishtest"
	"tfwheel/pipeline/wheel/wheeltest"
)

// fakePython36 answers the query of python.Find, and fails every other command.
const fakePython36 = `#!/bin/sh
[ "$1" = -B ] && echo "{\"Executable\": \"$0\", \"Version\": \"3.6\", \"FullVersion\": \"3.6.15\", \"ABI\": \"m\"}"
`

func TestVersionCommand(t *testing.T) {
	f := newFixture(t)
	if actual, expected := f.runCommand("version", 0, tfwheel.Version()), f.runCommand("--version", 0); actual != expected {
		t.Errorf("version prints %q, and --version prints %q", actual, expected)
	}
}

func TestBazelVersionIsReadFromTheBinary(t *testing.T) {
	f := newFixture(t)
	f.writeFile("foreign", "not executable here"+string(wheeltest.Files{"build-label.txt": "6.4.0"}.Zip(t)))
	f.writeFile("launcher", "#!/bin/sh\necho bazel 6.5.0\n")
	f.runCommand("plan --json --tensorflow 2.14 --bazel-binary foreign", 0, `"version": "6.4.0"`)
	f.runCommand("plan --json --tensorflow 2.14 --bazel-binary launcher", 0, `"version": "6.5.0"`)
	f.runCommand("plan --tensorflow 1.15 --bazel-binary foreign", 2, "6.4.0")
	f.runCommand("plan --bazel-binary missing", 2, "--bazel-binary")
}

func TestPickForSavedCPUListings(t *testing.T) {
	f := newFixture(t)
	f.writeFile("python", fakePython36)
	for _, level := range []string{"v2", "v3", "v4"} {
		publishtest.Build{OS: "centos7", CPU: "x86-64-" + level}.Write(t, "dist")
		f.writeFile(level+".txt", "flags : "+strings.Join(publishtest.GetCPUFlags("x86-64-"+level), " "))
	}
	f.runCommand("pick dist --python ./python --from v4.txt", 0, "centos7.v4")
	f.runCommand("pick dist --python ./python --from v4.txt --from v2.txt", 0, "centos7.v2")
}

func TestPackageRejectsAnIncompatibleBundle(t *testing.T) {
	f := newFixture(t)
	publishtest.Build{}.Write(t, "dist")
	rules, err := matrix.Load()
	f.requireNoError(err)
	for python, expected := range map[string]string{"2.7": "is for Python 2.7", "3.6": "no runtime image"} {
		plan, err := rules.Resolve(matrix.Request{OS: "fedora28", Python: python}, matrix.ResolveInputs{})
		f.requireNoError(err)
		f.requireNoError(os.RemoveAll("bundle"))
		f.writeFile("bundle/"+bundle.InputsFile, "")
		f.requireNoError(bundle.Finalize("bundle", bundle.Manifest{Build: plan.Build}))
		f.runCommand("package dist --node-python /usr/bin/python3 --bundle bundle", 2, expected)
	}
	f.writeFile("extra.txt", "-e .\n")
	f.runCommand("fetch --requirements extra.txt", 2, "extra.txt, line 1")
}
