package plan

import (
	"archive/zip"
	"context"
	"io/fs"
	"os"
	"regexp"

	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/fsutil"
)

var bazelRelease = regexp.MustCompile(`^\d+\.\d+\.\d+`)

// readBazelVersion returns the release of a Bazel executable, or "" if it reports none. It creates no cache:
// cachedHome is used only if it exists.
func readBazelVersion(ctx context.Context, binary, cachedHome string) (string, error) {
	if version := readEmbeddedBazelVersion(binary); version != "" {
		return version, nil
	}
	// An old Bazel unpacks itself in HOME and Bazelisk downloads there, so the HOME of earlier builds is reused.
	if _, err := os.Stat(cachedHome); err == nil {
		return bazel.ReadVersion(ctx, binary, cachedHome)
	}
	home, err := os.MkdirTemp("", "tfwheel-bazel-")
	if err != nil {
		return "", err
	}
	defer fsutil.RemoveAll(home)
	return bazel.ReadVersion(ctx, binary, home)
}

// readEmbeddedBazelVersion reads the zip archive that is appended to a Bazel executable, so it also
// works for an executable that cannot run on this machine. It returns "" for a launcher or a script.
func readEmbeddedBazelVersion(binary string) string {
	archive, err := zip.OpenReader(binary)
	if err != nil {
		return ""
	}
	defer archive.Close()
	label, _ := fs.ReadFile(archive, "build-label.txt") // old releases have none
	return string(bazelRelease.Find(label))
}
