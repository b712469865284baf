// Package source identifies a TensorFlow checkout, and copies and patches it for a build.
package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// Prepare makes patchCommand.Dir a copy of origin with the patches of build, whatever it contained before.
// The only argument of patchCommand is the patch executable.
func Prepare(ctx context.Context, build spec.Build, origin string, patchCommand process.Command, log *buildlog.Log) error {
	destination := patchCommand.Dir
	listing, err := Copy(build, origin, destination)
	if err != nil {
		return err
	}
	removed, err := fsutil.RemoveExternalLinks(destination, listing)
	if err != nil {
		return err
	}
	for _, name := range removed {
		log.Infof("note: omitting the symlink %s, whose target outside the source is in no cache key; if the build needs it, replace it with a copy", name)
	}
	if err := applyPatches(ctx, build, patchCommand, log); err != nil {
		return err
	}
	return verifyRCFiles(build, destination)
}

// Copy mirrors origin to destination, and verifies that a checkout still has the digest in build.
func Copy(build spec.Build, origin, destination string) (fsutil.Listing, error) {
	expectedDigest := build.Source.Digest
	listing, err := fsutil.MirrorTree(origin, destination, newScan(origin, build.Distro.Host && expectedDigest != ""))
	if err == nil && expectedDigest != "" && listing.Digest() != expectedDigest {
		return nil, errors.New("the source was edited after this run read it; run it again")
	}
	return listing, err
}

// verifyRCFiles checks the rc files as Bazel will read them: after patches, and with this builder's system files.
// The resolver cannot see either, so this is the one use of its flag rules after planning.
func verifyRCFiles(build spec.Build, root string) error {
	files := spec.SystemRCFiles
	if !build.Source.Release || len(build.UserPatches()) > 0 {
		files = slices.Concat(files, spec.TreeRCFiles)
	}
	rules, err := matrix.Load()
	if err != nil {
		return err
	}
	return rules.VerifyBazelRC(build, matrix.ReadBazelRC(files, func(path string) ([]byte, error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		return os.ReadFile(path)
	}))
}
