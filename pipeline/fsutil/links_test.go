package fsutil

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestExternalLinksAreInlinedOrRemoved(t *testing.T) {
	parent, mirror := t.TempDir(), t.TempDir()
	root, site := filepath.Join(parent, "checkout"), filepath.Join(parent, "site")
	requireNoError := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	requireNoError(os.Mkdir(root, 0o755), os.Mkdir(site, 0o755), os.WriteFile(root+"/own.cc", nil, 0o644), os.Symlink(".", site+"/self"))
	for name, target := range map[string]string{"internal": "own.cc", "dangling": "missing", "file": site + "/a.cc", "directory": "../site", "ancestor": parent} {
		requireNoError(os.Symlink(target, filepath.Join(root, name)))
	}
	digests := map[string]bool{}
	for _, content := range []string{"one", "two"} {
		requireNoError(os.WriteFile(site+"/a.cc", []byte(content), 0o644))
		listing, err := MirrorTree(root, mirror, Scanner{InlineExternalLinks: true})
		requireNoError(err)
		digests[listing.Digest()] = true
		for _, name := range []string{"file", "directory/a.cc"} {
			if text, _ := os.ReadFile(filepath.Join(mirror, name)); string(text) != content || listing[name].Link != "" {
				t.Errorf("%s contains %q, expected a copy of %q", name, text, content)
			}
		}
		if listing["internal"] != (File{Link: "own.cc"}) || listing["dangling"] != (File{Link: "missing"}) {
			t.Errorf("other links changed: %v", listing)
		}
		if removed, err := RemoveExternalLinks(mirror, listing); err != nil || !slices.Equal(removed, []string{"ancestor"}) {
			t.Errorf("removed %q, error %v", removed, err)
		}
	}
	if len(digests) != 2 {
		t.Error("an edit of a link's target did not change the digest")
	}
}
