package compile

import (
	"os"
	"slices"
	"strings"
	"testing"

	"tfwheel/matrix/spec"
)

func TestPipIndexReachesRulesPython(t *testing.T) {
	fake, _ := createFakeTree(t, spec.Build{Recipe: spec.Recipe{PythonLookup: spec.LookupHermetic}}, "")
	fake.env.Downloads.PipIndex, fake.env.task.Secrets = "http://index.example/simple", map[string]string{SecretPip: "user:s3cret"}
	requireNoError(t, fake.writePipConfig())
	config, err := os.ReadFile(fake.getPipConfigPath())
	requireNoError(t, err)
	if expected := "[global]\nindex-url = http://user:s3cret@index.example/simple\ntrusted-host = index.example\n"; string(config) != expected {
		t.Errorf("pip.conf is %q, expected %q", config, expected)
	}
	env := fake.createCommand().Environ()
	if !slices.Contains(env, "RULES_PYTHON_PIP_ISOLATED=0") || !slices.Contains(env, "PIP_CONFIG_FILE="+fake.getPipConfigPath()) {
		t.Errorf("Bazel's environment does not select pip.conf: %q", env)
	}
	if text := strings.Join(env, "\n") + fake.formatRC(); strings.Contains(text, "s3cret") {
		t.Errorf("the password is in Bazel's environment or rc file:\n%s", text)
	}

	fake.deps.offline = true
	if env := fake.getPipEnv(); env != nil {
		t.Errorf("an offline build uses the index: %q", env)
	}
}
