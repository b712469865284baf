//go:build real

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
)

func TestRealCentOS6Wheel(t *testing.T) {
	t.Parallel()
	f, compiler := newFixture(t, oldPython), testenv.Must(testenv.InstallOldGlibcCompiler())(t)
	sysroot := strings.TrimSpace(f.getOutput(compiler, "-print-sysroot"))
	f.flags = append(f.flags, "--os", "centos6", "--check", "smoke")
	f.assertContains(f.startCommand(f.newBuildCommand())(2).stderr, "requires a gcc that builds against glibc 2.12")
	// The distro's own gcc would compile against that sysroot, and its libstdc++ would not load there.
	f.assertContains(f.startCommand(f.newBuildCommand("--sysroot", sysroot))(1).stderr, "libstdc++ needs a newer glibc")

	c := f.buildWheel("--compiler", compiler)
	f.assertContains(c.Cell, "centos6.v3")
	f.assertChecksPassed(f.readInfo(c), "glibc", "libstdc++", "libraries", "runpath", "import", "matmul")
	f.assertNotChecked(f.readInfo(c), "distro", "only checked statically for centos6")

	// CentOS 6's own loader binds every symbol.
	library, libraries := f.extractFramework(c), filepath.Join(sysroot, "lib64")
	load := exec.Command(filepath.Join(libraries, "ld-2.12.so"), "--library-path", libraries, library)
	load.Env = []string{"LD_TRACE_LOADED_OBJECTS=1", "LD_BIND_NOW=1", "LD_WARN=1"}
	loaded := f.startCommand(load)(0)
	if f.assertContains(loaded.stdout, "libc.so.6 => "+libraries); loaded.stderr != "" || strings.Contains(loaded.stdout, "not found") {
		t.Errorf("the loader did not resolve every library and symbol: %+v", loaded)
	}
	if dynamic := f.getOutput(testenv.Must(testenv.InstallExecutable("readelf"))(t), "--dynamic", library); strings.Contains(dynamic, filepath.Dir(filepath.Dir(compiler))) {
		t.Errorf("the dynamic section references the compiler's directory:\n%s", dynamic)
	}
}

// The compiler, Python, Bazel and a library are all outside /usr, and are located only through environment variables.
func TestRealSiteModules(t *testing.T) {
	t.Parallel()
	f, compiler := newFixture(t, currentPython), testenv.Must(testenv.InstallSiteCompiler())(t)
	module := filepath.Join(f.dir, "sqlite")
	install := func(header, library string) {
		f.writeFile("sqlite/include/sqlite3.h", `#define SQLITE_VERSION "`+header+`"`+"\nextern \"C\" const char* sqlite3_libversion();\n")
		source := f.writeFile("sqlite/lib/sqlite3.c", `const char* sqlite3_libversion() { return "`+library+`"; }`)
		soname := "libsqlite3.so." + library
		f.getOutput(compiler, "-shared", "-fPIC", source, "-Wl,-soname,"+soname, "-o", filepath.Join(module, "lib", soname))
		f.getOutput("ln", "-sf", soname, filepath.Join(module, "lib", "libsqlite3.so"))
	}
	f.env = append(f.env, "CC="+compiler, "CPATH="+module+"/include", "LIBRARY_PATH="+module+"/lib", "LD_LIBRARY_PATH="+module+"/lib")
	f.flags = append(f.flags, "--configure", "TF_SYSTEM_LIBS=org_sqlite", "--check", "smoke")

	for _, library := range []string{"1", "2"} {
		install("site-header", library)
		c := f.buildWheel()
		f.assertChecksPassed(f.readInfo(c), "import", "matmul")
		f.assertNotChecked(f.readInfo(c), "libraries", "requires libsqlite3.so."+library)
		f.assertContains(string(testenv.Must(os.ReadFile(f.extractFramework(c)))(t)), "sqlite=site-header", "compiler=9.5.0")
	}
}
