package fsutil

import (
	"errors"
	"os"
	"testing"
)

func createTree(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	if err := errors.Join(os.Mkdir(root+"/bin", 0o755), os.WriteFile(root+"/bin/run", []byte("x"), 0o755), os.Symlink("bin/run", root+"/link")); err != nil {
		t.Fatal(err)
	}
	return root
}

// Digests are cache keys, so a change of their encoding invalidates every existing cache.
func TestDigestIsStable(t *testing.T) {
	const expected = "7672571a66524baeee4807e58ca16d8233a2401822426652e16da1e857d506ea"
	if listing, err := (Scanner{}).ListFiles(createTree(t)); err != nil || listing.Digest() != expected {
		t.Errorf("the digest of %v is %s, expected %s; error %v", listing, listing.Digest(), expected, err)
	}
}

func TestSizeCountsOnlyRegularFiles(t *testing.T) {
	root := createTree(t)
	if size := MeasureSize(root); size != 1 || !IsWithinSize(root, 1) || IsWithinSize(root, 0) {
		t.Errorf("Size = %d, IsWithinSize(1) = %t, IsWithinSize(0) = %t", size, IsWithinSize(root, 1), IsWithinSize(root, 0))
	}
}
