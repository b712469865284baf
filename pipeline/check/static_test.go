package check

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/check/probe/probetest"
	"tfwheel/pipeline/wheel"
	"tfwheel/pipeline/wheel/wheeltest"
)

const (
	python36WheelName = "tensorflow-1.14.0-cp36-cp36m-linux_x86_64.whl"
	distInfo          = "tensorflow-1.14.0.dist-info/"

	plainSource = "int puts(const char*); int f(void) { return puts(\"f\"); }"
	// fcntl64 was added in glibc 2.28, and std::__throw_bad_array_new_length in GLIBCXX_3.4.29.
	newGlibcSource     = "int fcntl64(int, int); int f(void) { return fcntl64(0, 1); }"
	newLibstdcxxSource = "void _ZSt28__throw_bad_array_new_lengthv(void); void f(void) { _ZSt28__throw_bad_array_new_lengthv(); }"
)

var fedora28 = Target{
	Distro: spec.Distro{Name: "fedora28", Glibc: "2.27", GLIBCXX: "3.4.25", CXXABI: "1.3.11"},
	Python: "3.6", BuildPaths: []string{"/build/"},
}

// compileDependency returns a library with soname, and a dependent library that links to it.
func compileDependency(t *testing.T, soname string) (dependent, library string) {
	library = probetest.CompileLibrary(t, "void g(void) {}", "-Wl,-soname,"+soname)
	return probetest.CompileLibrary(t, "void g(void); void f(void) { g(); }", wheeltest.Save(t, "library.so", []byte(library))), library
}

func TestStaticBinaries(t *testing.T) {
	plain := probetest.CompileLibrary(t, plainSource)
	patchLibrary := func(offset int, values ...byte) string {
		return plain[:offset] + string(values) + plain[offset+len(values):]
	}
	compileWithRunpath := func(flags string) wheeltest.Files {
		return wheeltest.Files{"a.so": probetest.CompileLibrary(t, plainSource, "-Wl,"+flags)}
	}
	dependent, framework := compileDependency(t, "libtensorflow_framework.so.1")
	cudaDependent, _ := compileDependency(t, "libcudart.so.10.0")
	newLibstdcxx := probetest.CompileLibrary(t, newLibstdcxxSource)

	for name, c := range map[string]struct {
		files    wheeltest.Files
		expected expectations
	}{
		"valid": {
			wheeltest.Files{"a.so": plain, "short": "\x7fE", "empty": "", "gpu.cubin": patchLibrary(18, byte(elf.EM_CUDA))},
			expectations{"glibc": "passed: requires GLIBC_2.2.5, and fedora28 has 2.27", "architecture": "passed: 1 ELF"},
		},
		"newer glibc, under any name": {
			wheeltest.Files{"a.so": plain, "tensorflow/tool": probetest.CompileLibrary(t, newGlibcSource)},
			expectations{"glibc": "failed: tensorflow/tool requires fcntl64@GLIBC_2.28 from libc.so.6, and fedora28 has only 2.27$"},
		},
		"newer libstdc++": {
			wheeltest.Files{"a.so": newLibstdcxx},
			expectations{"libstdc++": `failed: a.so requires _ZSt28__throw_bad_array_new_lengthv@GLIBCXX_3.4.29 from libstdc\+\+.so.6`},
		},
		"bundled libstdc++":    {wheeltest.Files{"a.so": newLibstdcxx, "libs/libstdc++.so.6": plain}, nil},
		"library in the wheel": {wheeltest.Files{"a.so": dependent, "libtensorflow_framework.so.1.14.0": framework}, nil},
		"library missing":      {wheeltest.Files{"a.so": dependent}, expectations{"libraries": `failed: a.so requires "libtensorflow_framework.so.1"`}},
		"NVIDIA's library":     {wheeltest.Files{"a.so": cudaDependent}, expectations{"libraries": "not checked: .*libcudart.so.10.0"}},
		"another architecture": {wheeltest.Files{"a.so": patchLibrary(18, byte(elf.EM_AARCH64))}, expectations{"architecture": "failed: a.so is for AARCH64"}},
		"truncated library":    {wheeltest.Files{"a.so": plain[:len(plain)/2]}, expectations{"architecture": "failed: a.so cannot be read"}},
		"harmless runpaths":    {compileWithRunpath("-rpath,$ORIGIN/../../_solib_k8/_U_S_Sbuild_Sstubs:$ORIGIN/..:/usr/local/cuda/lib64:/builds"), nil},
		"stubs":                {compileWithRunpath("-rpath,$ORIGIN:/usr/local/cuda/lib64/stubs"), expectations{"runpath": "failed: a.so .*/lib64/stubs"}},
		"build path in RPATH":  {compileWithRunpath("--disable-new-dtags,-rpath,/build/lib"), expectations{"runpath": "failed: a.so .*/build/lib"}},
		"Bazel output base":    {compileWithRunpath("-rpath,/home/a/.cache/bazel/_bazel_a/1/lib"), expectations{"runpath": "failed"}},
	} {
		t.Run(name, func(t *testing.T) {
			assertChecks(t, testenv.Must(RunStaticChecks(wheeltest.Write(t, python36WheelName, c.files), fedora28))(t), c.expected)
		})
	}
}

func TestStaticTargets(t *testing.T) {
	path := wheeltest.Write(t, python36WheelName, wheeltest.Files{"a.so": probetest.CompileLibrary(t, newGlibcSource), "b.so": probetest.CompileLibrary(t, newLibstdcxxSource)})
	assertChecks(t, testenv.Must(RunStaticChecks(path, Target{}))(t), expectations{
		"python": "not checked: tagged cp36", "glibc": "not checked: .*GLIBC_2.28", "libstdc++": "not checked: .*GLIBCXX_3.4.29",
	})
	assertChecks(t, testenv.Must(RunStaticChecks(path, Target{Distro: spec.Distro{Glibc: "2.28", GLIBCXX: "3.4.29"}, Python: "3.6.15"}))(t), nil)
	assertChecks(t, testenv.Must(RunStaticChecks(path, Target{Distro: spec.Distro{Host: true}, Python: "3.6"}))(t), expectations{
		"glibc": `passed: .*this machine has 2\.\d\d$`, "libstdc++": `passed: .*this machine has 3\.4\.\d\d$`,
	})
}

func TestNamedVersions(t *testing.T) {
	for version, expected := range map[string]string{"GLIBC_ABI_DT_RELR": "failed", "GLIBC_PRIVATE": "not checked", "GLIBC_2.3.4": "passed", "GLIBCXX_3.4.99": "passed"} {
		got := checkSymbolVersions("glibc", []versionRequirement{{file: "a.so", library: "libc.so.6", version: version}}, "el8", versionLimit{"GLIBC", "2.28"})
		if string(got.Status) != expected {
			t.Errorf("%s: got %v", version, got)
		}
	}
}

func TestStaticTags(t *testing.T) {
	for tag, expected := range map[string]expectations{
		"py2.py3-none-any": nil,
		"cp35-abi3-manylinux2014_x86_64.manylinux_2_28_x86_64": nil,
		"cp36-cp36m-manylinux_2_28_x86_64":                     {"glibc": "failed: the tag manylinux_2_28_x86_64"},
		"cp37-cp37m-linux_x86_64":                              {"python": "failed"},
		"cp35-cp35m-linux_x86_64":                              {"python": "failed"},
		"cp310-abi3-linux_x86_64":                              {"python": "failed"},
		"cp36-cp36m-linux_aarch64":                             {"architecture": "failed"},
		"cp36-cp36m-macosx_10_11_x86_64":                       {"architecture": "failed"},
	} {
		t.Run(tag, func(t *testing.T) {
			assertChecks(t, testenv.Must(RunStaticChecks(wheeltest.Write(t, "tensorflow-1-"+tag+".whl", nil), fedora28))(t), expected)
		})
	}
}

func TestStaticContents(t *testing.T) {
	for name, c := range map[string]struct {
		file     string
		modify   func(wheeltest.Files)
		expected expectations
	}{
		"labelled by renaming": {
			file:     "tensorflow-1.14.0+avx-cp36-cp36m-linux_x86_64.whl",
			expected: expectations{"metadata": `failed: METADATA has "1.14.0" .*directory tensorflow-1.14.0.data.*directory tensorflow-1.14.0.dist-info`},
		},
		"retagged by renaming": {file: "tensorflow-1.14.0-cp36-cp36m-manylinux1_x86_64.whl", expected: expectations{"metadata": "failed: WHEEL has"}},
		"another name":         {file: "tf_nightly-1.14.0-cp36-cp36m-linux_x86_64.whl", expected: expectations{"metadata": `failed: METADATA has "tensorflow"`}},
		"edited":               {python36WheelName, func(f wheeltest.Files) { f["a.py"] = "b" }, expectations{"record": "failed: a.py .*hash"}},
		"added":                {python36WheelName, func(f wheeltest.Files) { f["b.py"] = "" }, expectations{"record": "failed: b.py is not in RECORD"}},
		"removed":              {python36WheelName, func(f wheeltest.Files) { delete(f, "a.py") }, expectations{"record": `failed: "a.py" is in RECORD but not`}},
		"signed":               {python36WheelName, func(f wheeltest.Files) { f[distInfo+"RECORD.jws"] = "" }, nil},
		"wrong size": {
			python36WheelName, func(f wheeltest.Files) {
				f[distInfo+"RECORD"] = strings.ReplaceAll(f[distInfo+"RECORD"], ",1\n", ",2\n")
			},
			expectations{"record": "failed: a.py .*size"},
		},
		"no hash": {python36WheelName, func(f wheeltest.Files) { f["b.py"] = ""; f[distInfo+"RECORD"] += "b.py,,\n" }, expectations{"record": "failed: b.py .*hash"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := wheeltest.New(python36WheelName, wheeltest.Files{"a.py": "a", "tensorflow-1.14.0.data/headers/a.h": ""})
			if c.modify != nil {
				c.modify(files)
			}
			path := wheeltest.Save(t, c.file, files.Zip(t))
			assertChecks(t, testenv.Must(RunStaticChecks(path, fedora28))(t), c.expected)
			if c.modify != nil { // relabelling must preserve the error
				path = testenv.Must(wheel.Relabel(path, filepath.Dir(path), wheel.Options{Label: "v3"}))(t)
				assertChecks(t, testenv.Must(RunStaticChecks(path, fedora28))(t), c.expected)
			}
		})
	}
}

func TestStaticRejectsInvalidArchives(t *testing.T) {
	files := wheeltest.New(python36WheelName, wheeltest.Files{"a.so": probetest.CompileLibrary(t, plainSource)})
	intact := files.Zip(t)
	corrupted := bytes.Clone(intact)
	corrupted[500] ^= 0x55
	delete(files, distInfo+"WHEEL")
	for expected, data := range map[string][]byte{"truncated": intact[:len(intact)/2], `"a.so" is corrupt`: corrupted, "WHEEL": files.Zip(t)} {
		if checks, err := RunStaticChecks(wheeltest.Save(t, python36WheelName, data), fedora28); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, %v; expected %q", checks, err, expected)
		}
	}
}

func FuzzBinary(f *testing.F) {
	f.Add([]byte(probetest.CompileLibrary(f, newGlibcSource, "-s", "-Wl,-z,noseparate-code,-z,norelro,-rpath,$ORIGIN,-soname,a.so")))
	f.Fuzz(func(t *testing.T, data []byte) {
		b := readBinary("a.so", bytes.NewReader(data))
		binaries := []*binary{b}
		checkLibraries(binaries, nil)
		checkRunpaths(binaries, fedora28.BuildPaths)
		checkSymbolVersions("glibc", listSystemRequirements(binaries), "", versionLimit{"GLIBC", "2.27"})
		if check := checkArchitecture(wheel.Name{Platform: "linux_x86_64"}, binaries, fedora28.Distro); b.err != nil && check.Status != "failed" {
			t.Errorf("an unreadable file returned %v", check)
		}
	})
}

func FuzzStatic(f *testing.F) {
	f.Add(python36WheelName, "Name: tensorflow\nVersion: 1.14.0\n", "Tag: cp36-cp36m-linux_x86_64\n", "a.py,sha512=a,1\n")
	f.Fuzz(func(t *testing.T, file, metadata, tags, record string) {
		name, err := wheel.ParseName(file)
		if err != nil || len(file) > 200 {
			return
		}
		files := wheeltest.Files{"a.py": "a", distInfo + "METADATA": metadata, distInfo + "WHEEL": tags, distInfo + "RECORD": record}
		checks, err := RunStaticChecks(wheeltest.Save(t, name.String(), files.Zip(t)), fedora28)
		if err == nil && artifact.JoinFailedChecks(checks) == nil {
			t.Errorf("passed with the RECORD %q", record)
		}
	})
}
