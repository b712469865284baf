package cli

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish/publishtest"
)

func TestPlanPreviewsABuildCommandWithoutItsSecrets(t *testing.T) {
	f := newFixture(t)
	const args = " --os fedora28 --pip-index https://pypi.invalid/simple --pip-auth file://missing --jobs 2 --publish-to a/b --fail-fast"
	f.runCommand("plan"+args, 0, "tf1.9.0-py3.6-fedora28.v3")
	f.runCommand("build-matrix"+args, 2, "--pip-auth")
}

func TestSuggestionKeepsFileFlags(t *testing.T) {
	f := newFixture(t)
	f.writeFile("fix.patch", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n")
	f.runCommand("plan --os fedora28 --python 3.7 --tensorflow 1.10 --patch fix.patch", 2,
		"changes --tensorflow: --os fedora28 --python 3.7 --tensorflow 1.13 --patch fix.patch")
}

func TestFromAcceptsAnInterpreterPath(t *testing.T) {
	python, otherPython := testenv.Must(testenv.InstallPython("3.12"))(t), testenv.Must(testenv.InstallPython("3.6"))(t)
	f := newFixture(t)
	t.Setenv("PATH", "/usr/bin:/bin")
	const command = "plan --runner host --cache-dir cache"
	var plan struct{ Builds []spec.Build }
	f.requireNoError(json.Unmarshal([]byte(f.runCommand(command+" --json --force --tensorflow 2.19 --python "+python, 0)), &plan))
	wheel := publishtest.Build{Edit: func(info *artifact.Info) { info.Build = plan.Builds[0] }}.Write(t, "dist")

	repeat := command + " --from " + filepath.Join(filepath.Dir(wheel), artifact.InfoYAML) + " --python "
	f.runCommand(repeat+python, 0, "tf2.19.1-py3.12")
	f.runCommand(repeat+otherPython, 2, "is Python 3.6", "for Python 3.12")
}
