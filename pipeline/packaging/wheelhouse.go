package packaging

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/check"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/venv"
	"tfwheel/pipeline/wheel"
)

//go:embed manylinux.py
var manylinuxModule []byte

// Pin is one wheel of a wheelhouse.
type Pin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	SHA256  string `json:"sha256"`
}

func (p *packager) wheelhouseDir() string { return filepath.Join(p.OutputDir, WheelhouseDir) }

// createWheelhouse resolves all requirements with pip, which builds a wheel from each source distribution.
func (p *packager) createWheelhouse(ctx context.Context) (err error) {
	build := p.Artifact.Info.Build
	if p.env, err = venv.Create(ctx, p.newVenvSpec(p.Pip)); err != nil {
		return err
	}
	sitePackages := filepath.Join(p.newVenvSpec(p.Pip).Dir, "lib", "python"+build.Python.Version, "site-packages")
	tensorFlowWheel := filepath.Join(p.wheelhouseDir(), p.Artifact.Info.Wheel.File)
	if err := errors.Join(
		writeFile(filepath.Join(sitePackages, "_manylinux.py"), manylinuxModule), writeFile(filepath.Join(sitePackages, "_manylinux.txt"), []byte(build.Target().Glibc)),
		os.Mkdir(p.wheelhouseDir(), 0o755), fsutil.CopyFile(p.Artifact.WheelPath(), tensorFlowWheel, 0o644),
	); err != nil {
		return err
	}
	if len(p.Requirements.Hashed) > 0 {
		if err := p.addToWheelhouse(ctx, p.Requirements.Hashed, nil, "--no-deps", "--require-hashes"); err != nil {
			return err
		}
	}
	// These wheels are passed by path, so pip prefers them to any version in an index.
	localWheels, err := listWheels(p.wheelhouseDir())
	if err != nil {
		return err
	}
	if extras := p.Requirements.Extras; len(extras) > 0 {
		localWheels[slices.Index(localWheels, tensorFlowWheel)] += "[" + strings.Join(extras, ",") + "]"
	}
	if err := p.addToWheelhouse(ctx, p.Requirements.Plain, build.Wheel.Constraints, localWheels...); err != nil {
		return fmt.Errorf("pip cannot download the packages for Python %s on %s: %w", build.Python.Version, build.Target().Name, err)
	}
	if err := p.writePins(); err != nil || len(build.Python.Bootstrap) == 0 {
		return err
	}
	// An old distro's pip rejects current wheel tags, and an offline node cannot download a newer pip.
	return p.addToWheelhouse(ctx, build.Python.Bootstrap, nil, "--no-deps")
}

func (p *packager) addToWheelhouse(ctx context.Context, requirements, constraints []string, args ...string) error {
	return p.Requirements.downloadWheels(ctx, p.env, p.wheelhouseDir(), p.WorkDir, requirements, constraints, args...)
}

func (p *packager) newVenvSpec(index venv.Index) venv.Spec {
	return venv.Spec{Python: p.Python, Dir: filepath.Join(p.WorkDir, "venv"), Bootstrap: p.Artifact.Info.Build.Python.Bootstrap, Index: index, Log: p.Log}
}

// writePins validates each wheel, and writes the requirements file that installs exactly these wheels.
func (p *packager) writePins() error {
	paths, err := listWheels(p.wheelhouseDir())
	if err != nil {
		return err
	}
	info := p.Artifact.Info
	lines := []string{"# " + p.Layout.Package(), "--no-index", "--find-links ."} // pip resolves "." relative to this file
	for _, path := range paths {
		name, err := wheel.ParseName(path)
		if err != nil {
			return err
		}
		pin := Pin{Name: wheel.NormalizeProject(name.Distribution), Version: name.FullVersion(), SHA256: info.Wheel.SHA256}
		if filepath.Base(path) != info.Wheel.File {
			if err := p.validateDependency(path, name); err != nil {
				return err
			}
			file, err := fsutil.HashFile(path)
			if err != nil {
				return err
			}
			pin.SHA256 = file.SHA256
		}
		p.summary.Packages = append(p.summary.Packages, pin)
		lines = append(lines, fmt.Sprintf("%s==%s --hash=sha256:%s", pin.Name, pin.Version, pin.SHA256))
	}
	return writeFile(filepath.Join(p.wheelhouseDir(), PinsFile), joinLines(lines))
}

var portablePlatform = regexp.MustCompile(`^any$|manylinux`)

// validateDependency rejects a wheel that would overwrite the artifact's TensorFlow, or would not load on the target.
func (p *packager) validateDependency(path string, name wheel.Name) error {
	if slices.Contains(tensorFlowProjects, wheel.NormalizeProject(name.Distribution)) {
		return fmt.Errorf("a requirement depends on %s, which would overwrite the files of %s; remove that requirement", name, p.Artifact.Info.Wheel.File)
	}
	if portablePlatform.MatchString(name.Platform) {
		return nil
	}
	// The tag specifies no glibc version: the wheel was compiled on this machine, or by the user.
	build := p.Artifact.Info.Build
	checks, err := check.RunStaticChecks(path, check.Target{Distro: build.Target(), Python: build.Python.Version})
	if err != nil {
		return err
	}
	checks = slices.DeleteFunc(checks, func(c artifact.Check) bool { return c.Name != "glibc" && c.Name != "libstdc++" })
	if err := artifact.JoinFailedChecks(checks); err != nil {
		return fmt.Errorf("%s would not load on %s; provide a compatible wheel with --pip-index: %w", name, build.Target().Name, err)
	}
	return nil
}

func listWheels(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".whl") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func joinLines(lines []string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
