package testenv

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The versions that RepackTensorFlowWheel supports.
const (
	TensorFlow1 = "1.14.0"
	TensorFlow2 = "2.19.1"
)

// Dependencies are constrained to the versions that each release supports, so that its run-time pins are satisfiable.
var tensorFlowBuilds = map[string]struct {
	python string
	specs  []string
}{
	TensorFlow1: {"3.6", []string{"tensorflow=" + TensorFlow1, "absl-py<0.13", "gast=0.2.2", "h5py=2.10.0", "markdown<3.4", "numpy<1.19"}},
	TensorFlow2: {"3.12", []string{"tensorflow=" + TensorFlow2 + "=cpu*", "numpy<2.2"}},
}

// TensorFlow is a real TensorFlow binary as a wheel.
type TensorFlow struct {
	Wheel      string // the wheel's path
	Python     string // the Python version, such as "3.6"
	Wheelhouse string // a directory with the wheel and its dependencies
}

// RepackTensorFlowWheel repacks conda-forge's build of TensorFlow1 or TensorFlow2.
func RepackTensorFlowWheel(version string) (TensorFlow, error) {
	build, ok := tensorFlowBuilds[version]
	if !ok {
		return TensorFlow{}, fmt.Errorf("no wheel of TensorFlow %s: use one of %v", version, slices.Sorted(maps.Keys(tensorFlowBuilds)))
	}
	dir, err := repackAll("tensorflow-"+version, build.python, slices.Concat(buildPackages, build.specs))
	if err != nil {
		return TensorFlow{}, err
	}
	wheels, _ := filepath.Glob(filepath.Join(dir, "tensorflow-"+version+"-*.whl"))
	if len(wheels) != 1 {
		return TensorFlow{}, fmt.Errorf("%s contains %d TensorFlow wheels, expected 1", dir, len(wheels))
	}
	return TensorFlow{Wheel: wheels[0], Python: build.python, Wheelhouse: dir}, nil
}

// From the Sources index of Debian sid.
const (
	source214Path   = "pool/main/t/tensorflow/tensorflow_2.14.1+dfsg.orig.tar.xz"
	source214SHA256 = "9dfff0627def4e999f66a80d0fb57fd0651d12d525dcd67d6c24f1e9bca72b93"
)

// DownloadTensorFlowSource214 returns the real TensorFlow 2.14.1 tree, as Debian distributes it.
func DownloadTensorFlowSource214() (string, error) {
	return installOnce("tensorflow-2.14.1-source", func(dir string) error {
		if _, err := InstallExecutable("xz"); err != nil {
			return err
		}
		tarball := dir + ".tar.xz"
		defer func() { _ = os.Remove(tarball) }()
		// apt's own downloader follows the machine's proxy settings, and verifies the checksum.
		if _, err := runCommand("/usr/lib/apt/apt-helper", "download-file", findDebianMirror()+source214Path, tarball, "SHA256:"+source214SHA256); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		_, err := runCommand("tar", "--extract", "--no-same-owner", "--strip-components=1", "--file", tarball, "--directory", dir)
		return err
	})
}

// findDebianMirror returns the Debian archive in apt's configuration, or Debian's own on another distro.
func findDebianMirror() string {
	sources, _ := runCommand("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
	for uri := range strings.FieldsSeq(sources) {
		if strings.HasSuffix(uri, "/debian/") {
			return uri
		}
	}
	return "http://deb.debian.org/debian/"
}
