package fsutil

import (
	"archive/tar"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func allowAll(string, bool) bool { return true }

func TestPackAndUnpackPreserveLinksAndModes(t *testing.T) {
	sourceDir, targetDir := t.TempDir(), t.TempDir()
	var data bytes.Buffer
	err := errors.Join(os.WriteFile(filepath.Join(sourceDir, "run"), []byte("x"), 0o755), os.Symlink("run", filepath.Join(sourceDir, "link")),
		WriteArchive(&data, sourceDir, []string{"link", "run", "deleted"}))
	_, unpackErr := ExtractArchive(&data, targetDir, allowAll)
	expected, _ := Scanner{}.ListFiles(sourceDir)
	actual, _ := Scanner{}.ListFiles(targetDir)
	if err != nil || unpackErr != nil || len(actual) != 2 || actual.Digest() != expected.Digest() {
		t.Errorf("got %v (%v, %v), expected %v", actual, err, unpackErr, expected)
	}
}

func TestUnpackRejectsPathTraversal(t *testing.T) {
	parentDir := t.TempDir()
	for _, members := range [][]tar.Header{
		{{Name: "../escaped"}},
		{{Name: filepath.Join(parentDir, "escaped")}},
		{{Name: "link", Typeflag: tar.TypeSymlink, Linkname: parentDir}, {Name: "link/escaped"}},
	} {
		var data bytes.Buffer
		compressed, _ := zstd.NewWriter(&data)
		archive := tar.NewWriter(compressed)
		for _, member := range members {
			_ = archive.WriteHeader(&member)
		}
		dir, err := os.MkdirTemp(parentDir, "")
		if err := errors.Join(err, archive.Close(), compressed.Close()); err != nil {
			t.Fatal(err)
		}
		_, err = ExtractArchive(&data, dir, allowAll)
		if _, statErr := os.Stat(filepath.Join(parentDir, "escaped")); err == nil || statErr == nil {
			t.Errorf("Unpack of %v returned %v", members, err)
		}
	}
}
