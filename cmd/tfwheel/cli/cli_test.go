package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/pipeline/options"
)

func TestCommandsThatStartNoRunner(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for name, text := range map[string]string{
		"windows.yaml": "\ufeffOS: Ubuntu22.04\r\nPython: [3.9, 3.10]\r\ntensorflow: 2.10\r\n",
		"typo.yaml":    "os: fedora28\npyhton: 3.6\n",
		"node.txt":     "flags : fpu cx8 cmov mmx fxsr sse sse2 syscall lm pni ssse3 cx16 sse4_1 sse4_2 popcnt lahf_lm xsave avx\r\n",
		"info.json":    `{"format_version": 99}`,
		"notes.whl":    "not a wheel",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args     string
		status   int
		expected string
	}{
		{"--version", 0, "tfwheel version 0."},
		{"completion bash", 0, "__start_tfwheel"},
		{"__complete plan --os fed", 0, "fedora28"},
		{"plan --os Fedora:28 --python py36", 0, "tf1.9.0-py3.6-fedora28.v3"},
		{"plan --os fedora28 --json", 0, `"groups"`},
		{"plan --matrix windows.yaml", 0, "tf2.10.1-py3.10-ubuntu22.04"},
		{"list --os centos7", 0, "centos7"},
		{"cpu --from node.txt", 0, "avx\n"},
		{"plan --matrix typo.yaml", 2, "line 2"},
		{"plan --os fedroa28", 2, "fedora28"},
		{"plan --from info.json", 2, "upgrade tfwheel"},
		{"plan --from info.json --cpu avx", 2, "cannot take --cpu avx"},
		{"plan --group none", 2, "no group none"},
		{"plan --oss fedora28", 2, "tfwheel plan --help"},
		{"build-wheel --tensorflow 1.10 --python 3.7", 2, "Releases that support 3.7"},
		{"build-wheel --os centos7,fedora28", 2, "build-matrix takes several"},
		{"build-wheel --os rhel75", 2, "--rhsm-username"},
		{"build-wheel --time-limit 90", 2, "with its unit"},
		{"build-wheel --remote-cache https://me:secret@cache.example", 2, "--remote-cache-auth"},
		{"build-wheel --package-mirror http://a.example/;id", 2, "plain http(s) URL"},
		{"build-wheel --bundle .", 2, "incomplete or corrupt"},
		{"publish dist --to a/b --token secret", 2, "never the secret itself"},
		{"check-wheel notes.whl", 2, "notes.whl"},
		{"verify-artifacts .", 2, "no artifact"},
		{"plan --runner docker", 2, "dagger or host"},
	} {
		var stdout, stderr strings.Builder
		status := Run(t.Context(), strings.Fields(c.args), &stdout, &stderr)
		output := map[bool]string{true: stdout.String(), false: stderr.String()}[c.status == 0]
		if status != c.status || !strings.Contains(output, c.expected) || strings.Contains(output, "me:secret") {
			t.Errorf("tfwheel %s exited with %d:\n%s%s", c.args, status, &stdout, &stderr)
		}
	}
}

func TestEveryCommandHasAHandlerAndValidExamples(t *testing.T) {
	for _, command := range options.Commands {
		if new(app).getHandlers()[command.Name] == nil {
			t.Errorf("%s has no handler", command.Name)
		}
		if len(command.Examples) == 0 {
			t.Errorf("%s has no example", command.Name)
		}
		for _, example := range command.Examples {
			found, words, err := NewParser().Find(strings.Fields(command.Name + " " + example))
			if err == nil {
				err = found.ParseFlags(words)
			}
			if err != nil {
				t.Errorf("%s %s: %v", command.Name, example, err)
			}
		}
	}
}
