package matrix

import (
	"cmp"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/matrix/version"
)

func (s *resolver) resolveHost(host *Host) {
	s.distro = s.rules.describeHostDistro(host)
	s.target = s.distro
	hasSysroot := host.Compiler.Sysroot != "" || host.CompilerGlibc != "" && version.Parse(host.CompilerGlibc).Compare(s.distro.Glibc) < 0
	for _, name := range []string{s.request.OS, s.request.BuildOn} {
		if name == "" || normalizeName(name) == normalizeName(host.OS) {
			continue
		}
		if target, violation := s.rules.findDistro(name, setOS); violation != nil {
			s.addViolation(violation)
		} else if target.Name != s.distro.Name && (hasSysroot || target.Sysroot != "") {
			s.resolveSysrootTarget(target, host)
		} else if target.Name != s.distro.Name {
			s.addViolation(newViolation(unsupported, "the host runner builds and checks on this machine, which is %s: %s requires the Dagger runner", s.distro.Name, target.Name).
				withFixes(newEditFix(func(r *Request) { r.OS, r.BuildOn = "", "" })))
		}
	}
	if host.Compiler.Sysroot != "" && s.distro.Sysroot == "" {
		s.addViolation(newViolation(unsupported, "--sysroot builds for a distro other than this machine's: select it with --os, such as centos6"))
	}
	if s.request.BaseImage+s.request.BuilderImage+s.inputs.Dockerfile != "" || len(s.request.SystemPackages) > 0 {
		s.addViolation(newViolation(unsupported, "the host runner uses no image and installs no system package: --base-image, --builder-image, --dockerfile and --system-package require the Dagger runner").
			withFixes(newEditFix(func(r *Request) { r.BaseImage, r.BuilderImage, r.SystemPackages = "", "", nil })))
	}
}

// resolveSysrootTarget configures the host to build for target, an older distro, with its compiler's sysroot.
func (s *resolver) resolveSysrootTarget(target *distroRow, host *Host) {
	if glibc := version.Parse(host.CompilerGlibc); host.Compiler.Name != "gcc" || !glibc.IsSet() || glibc.Compare(target.Glibc) > 0 {
		s.addViolation(newViolation(unsupported, "%s requires a gcc that builds against glibc %s, and %s builds against %s: pass a --compiler with such a sysroot, add --sysroot, or use the Dagger runner",
			target.Name, target.Glibc, host.Compiler.Path, cmp.Or(host.CompilerGlibc, host.Glibc)))
		return
	}
	s.distro = &distroRow{
		Name: target.Name, ID: target.ID, VersionID: target.VersionID, Glibc: target.Glibc, GLIBCXX: target.GLIBCXX, CXXABI: target.CXXABI,
		Sysroot: cmp.Or(s.distro.Sysroot, s.distro.Name), Compilers: s.distro.Compilers, host: true,
	}
	s.target = s.distro
}

// describeHostDistro describes the machine as a distro with one Python and one compiler.
func (r *Rules) describeHostDistro(host *Host) *distroRow {
	name := cmp.Or(spec.NormalizeLabel(host.OS), "linux")
	id := strings.TrimRight(host.OS, "0123456789.")
	distro := &distroRow{
		Name: name, ID: id, VersionID: host.OS[len(id):], Glibc: version.Parse(host.Glibc), host: true,
		Compilers: []compilerRow{{Name: host.Compiler.Name, Version: version.Parse(host.Compiler.Version), Path: host.Compiler.Path}},
	}
	major, _, _ := strings.Cut(host.OS, ".")
	known := cmp.Or(r.distros[normalizeName(host.OS)], r.distros[normalizeName(major)])
	if known != nil && (!distro.Glibc.IsSet() || distro.Glibc.CompareMinor(known.Glibc) == 0) {
		distro.Name, distro.Glibc, distro.GLIBCXX, distro.CXXABI = known.Name, known.Glibc, known.GLIBCXX, known.CXXABI
	}
	if host.GLIBCXX != "" {
		distro.GLIBCXX, distro.CXXABI = version.Parse(host.GLIBCXX), version.Parse(host.CXXABI)
	}
	return distro
}

// SelectHost returns the candidate that builds the preferred release: the distro's pinned default, else
// the newest. The candidates differ in their compiler. The first wins a tie, and also if none resolves.
func (r *Rules) SelectHost(req Request, inputs ResolveInputs, candidates []*Host) *Host {
	best, newest := candidates[0], version.Version{}
	for _, inputs.Host = range candidates {
		s := r.newResolver(req, inputs)
		if _, violation := s.resolve(); violation != nil {
			continue
		}
		if _, pinned := s.findPinnedDefault(); pinned == s.release {
			return inputs.Host
		}
		if s.tensorflow.Compare(newest) > 0 {
			best, newest = inputs.Host, s.tensorflow
		}
	}
	return best
}
