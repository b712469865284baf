package testenv

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tfwheel/matrix/version"
)

// DefaultBazel is the version that `make test` builds with.
const DefaultBazel = "5.4.1"

var bazelByMajor = map[string]string{"4": "4.2.2", "5": DefaultBazel, "6": "6.5.0", "7": "7.4.1"}

// bazelLauncher replaces conda-forge's launcher, which splits arguments at spaces and does not forward signals.
const bazelLauncher = `#!/bin/sh
export JAVA_HOME='%[1]s/lib/jvm'
[ "$1" = --version ] || set -- --output_user_root='%[1]s/share/bazel' "$@"
exec '%[1]s/bin/bazel-real' "$@"
`

// InstallBazel returns an executable named bazel, alone in its directory, for a major version from "4" to
// "7" or an exact one from 0.17.2. It needs nothing from the environment. Pass --output_base, and never
// --output_user_root or --install_base: conda-forge's build finds its libraries only in its prefix.
func InstallBazel(bazelVersion string) (string, error) {
	bazelVersion = cmp.Or(bazelByMajor[bazelVersion], bazelVersion)
	if version.Major(bazelVersion) < 3 {
		return installNPMBazel(bazelVersion)
	}
	specs := []string{"bazel=" + bazelVersion}
	if version.Major(bazelVersion) == 7 {
		specs = append(specs, "openjdk=21") // what Bazel 7 ships with; newer ones warn at every start
	}
	prefix, err := InstallConda("bazel-"+bazelVersion, specs...)
	if err != nil {
		return "", err
	}
	dir, err := installOnce(formatCacheKey("bazel-launcher-"+bazelVersion, prefix, bazelLauncher), func(dir string) error {
		if err := setFutureModTimes(filepath.Join(prefix, "share", "bazel", "install")); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "bazel"), fmt.Appendf(nil, bazelLauncher, prefix), 0o755)
	})
	return filepath.Join(dir, "bazel"), err
}

// installNPMBazel unpacks a release binary that Bazel's team published on npm. conda-forge has none before 4.
func installNPMBazel(bazelVersion string) (string, error) {
	directory, err := installOnce("bazel-npm-"+bazelVersion, func(directory string) error {
		npm, err := InstallExecutable("npm")
		if err := errors.Join(err, os.Mkdir(directory, 0o755)); err != nil {
			return err
		}
		if _, err := runCommand(npm, "pack", "--pack-destination", directory, "@bazel/bazel-linux_x64@"+bazelVersion); err != nil {
			return err
		}
		tarball, executable := filepath.Join(directory, "bazel-bazel-linux_x64-"+bazelVersion+".tgz"), filepath.Join(directory, "bazel")
		_, err = runCommand("tar", "--extract", "--no-same-owner", "--file", tarball, "--directory", directory, "--transform=s/.*/bazel/", "package/bazel-"+bazelVersion+"-linux-x86_64")
		return errors.Join(err, os.Chmod(executable, 0o755), os.Remove(tarball))
	})
	return filepath.Join(directory, "bazel"), err
}

// setFutureModTimes sets modification times ten years ahead, which is how Bazel recognizes an unmodified installation.
func setFutureModTimes(dir string) error {
	future := time.Now().AddDate(10, 0, 0)
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, future, future)
	})
}
