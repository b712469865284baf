package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/matrix/spec"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDigestCoversSourcesAndIgnoresGeneratedFiles(t *testing.T) {
	root := t.TempDir()
	inspectWithFile := func(name, content string) spec.Source {
		path := filepath.Join(root, name)
		requireNoError(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
		inspected, err := Inspect(root, false)
		requireNoError(t, err)
		return inspected
	}
	original := inspectWithFile("a.cc", "original")
	for _, name := range []string{spec.ConfigureRC, "x/__pycache__/a.pyc", "tools/python_bin_path.sh"} {
		if inspectWithFile(name, "generated") != original {
			t.Errorf("%s changed the digest", name)
		}
	}
	inspectWithFile(".git/HEAD", "ref: refs/heads/main\n")
	if packed := inspectWithFile(".git/packed-refs", "abc refs/heads/main\n"); packed.Commit != "abc" || packed.Digest != original.Digest {
		t.Errorf("with .git: %+v", packed)
	}
	if inspectWithFile("a.cc", "edited").Digest == original.Digest {
		t.Error("an edit did not change the digest")
	}
	if _, err := Copy(spec.Build{Source: original}, root, t.TempDir()); !strings.Contains(fmt.Sprint(err), "was edited") {
		t.Errorf("error of copying an edited checkout: %v", err)
	}
}
