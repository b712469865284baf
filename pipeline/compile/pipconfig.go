package compile

import (
	"os"
	"path/filepath"
	"strings"

	"tfwheel/matrix/spec"
)

// getPipSettings returns the PIP_* variables for the pip that rules_python runs from TensorFlow 2.14.
// An offline build has none, so that a bundle contains every pip repository and needs no index.
func (t tree) getPipSettings() []string {
	if t.env.Build.Recipe.PythonLookup != spec.LookupHermetic || t.deps.offline {
		return nil
	}
	return t.env.Downloads.PipIndex.Resolve(t.env.task).GetPipEnv()
}

// getPipConfigPath is outside the cache and the artifact, because the file may contain credentials.
func (t tree) getPipConfigPath() string { return filepath.Join(t.env.task.Scratch, "pip.conf") }

// getPipEnv points rules_python's pip at the user's index. The settings are in a file, because
// Bazel copies its client environment into its server log and its build events.
func (t tree) getPipEnv() []string {
	if len(t.getPipSettings()) == 0 {
		return nil
	}
	return []string{"RULES_PYTHON_PIP_ISOLATED=0", "PIP_CONFIG_FILE=" + t.getPipConfigPath()}
}

// writePipConfig writes the file that getPipEnv names.
func (t tree) writePipConfig() error {
	settings := t.getPipSettings()
	if len(settings) == 0 {
		return nil
	}
	lines := []string{"[global]"}
	for _, setting := range settings {
		name, value, _ := strings.Cut(strings.TrimPrefix(setting, "PIP_"), "=")
		lines = append(lines, strings.ReplaceAll(strings.ToLower(name), "_", "-")+" = "+strings.Join(strings.Fields(value), " "))
	}
	return os.WriteFile(t.getPipConfigPath(), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}
