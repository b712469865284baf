package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/process"
)

// fakeCompiler answers the queries of Hash from the files below its prefix.
const fakeCompiler = `#!/bin/sh
prefix=${0%/bin/gcc}
for argument; do
	name=${argument#*=}
	case $argument in
	-isystem*) extra=${argument#-isystem} ;;
	-v) printf '#include "..." search starts here:\n %s\n %s\nEnd of search list.\n' "$prefix/include" "$extra" >&2 ;;
	-print-prog-name=*) echo "$prefix/libexec/$name" ;;
	-print-file-name=*) if [ -e "$prefix/lib/$name" ]; then echo "$prefix/lib/$name"; else echo "$name"; fi ;;
	esac
done
`

type fakeToolchain struct {
	prefix, compiler string
	searchFlags      []string
}

func createFakeToolchain(t *testing.T) fakeToolchain {
	t.Helper()
	t.Setenv("PATH", process.SystemPath)
	prefix := t.TempDir()
	testenv.Must(prefix, testenv.WriteFiles(prefix, map[string]string{
		"bin/gcc": fakeCompiler, "libexec/cc1plus": "", "libexec/as": "", "libexec/ld": "", "lib/libstdc++.a": "", "lib/libc.so": "", "lib/libz.so": "",
		"include/stdio.h": "", "include/sys/types.h": "", "include/python3.6m/Python.h": "", "include/x86_64-linux-gnu/python2.7/pyconfig.h": "",
		"site/mpi.h": "", "linked/zlib.h": "",
	}))(t)
	testenv.Must(prefix, os.Symlink("../linked", prefix+"/include/linked"))(t)
	return fakeToolchain{prefix, prefix + "/bin/gcc", []string{"-isystem" + prefix + "/site"}}
}

func (f fakeToolchain) computeHash(t *testing.T) string {
	t.Helper()
	return testenv.Must(Hash(t.Context(), f.compiler, f.searchFlags))(t)
}

// modifyFile appends a line to a file, and creates it if necessary.
func (f fakeToolchain) modifyFile(t *testing.T, name string) {
	t.Helper()
	content, _ := os.ReadFile(filepath.Join(f.prefix, name))
	testenv.Must(name, testenv.WriteFiles(f.prefix, map[string]string{name: string(content) + "# modified\n"}))(t)
}

func TestHashCoversTheToolchainExceptPythonHeaders(t *testing.T) {
	fake := createFakeToolchain(t)
	previous := fake.computeHash(t)
	for name, expected := range map[string]bool{
		"bin/gcc": true, "libexec/cc1plus": true, "libexec/as": true, "libexec/ld": true, "lib/libstdc++.a": true,
		"include/stdio.h": true, "include/sys/types.h": true, "include/new.h": true, "linked/zlib.h": true, "site/mpi.h": true,
		"include/python_helper.h":     true,
		"include/python3.6m/Python.h": false, "include/x86_64-linux-gnu/python2.7/pyconfig.h": false, "include/python3.12/Python.h": false,
		"lib/libz.so": false,
	} {
		fake.modifyFile(t, name)
		current := fake.computeHash(t)
		if changed := current != previous; changed != expected {
			t.Errorf("%s: hash changed is %t, expected %t", name, changed, expected)
		}
		previous = current
	}
}

func TestHashRejectsACompilerWithoutASearchList(t *testing.T) {
	for body, expected := range map[string]string{"exit 0": "header search list", "exit 1": "cannot compile C++"} {
		if _, err := Hash(t.Context(), writeScript(t, body), nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", body, err, expected)
		}
	}
}

func TestMemoizedHashExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake := createFakeToolchain(t)
		original := fake.computeHash(t)
		fake.modifyFile(t, "include/stdio.h")
		for _, isExpired := range []bool{false, true} {
			if hash := testenv.Must(GetMemoizedHash(t.Context(), fake.compiler, fake.searchFlags))(t); (hash != original) != isExpired {
				t.Errorf("expired is %t, but the hash is %s and was %s", isExpired, hash, original)
			}
			time.Sleep(hashTTL)
		}
	})
}

func TestHashLibrariesCoversOnlyTheNamedLibraries(t *testing.T) {
	fake := createFakeToolchain(t)
	t.Setenv("LIBRARY_PATH", fake.prefix+"/site")
	for name, expected := range map[string]bool{"lib/libz.so": true, "site/libz.a": true, "lib/libpng.so": false} {
		previous := HashLibraries(t.Context(), fake.compiler, []string{"libz"})
		fake.modifyFile(t, name)
		if changed := HashLibraries(t.Context(), fake.compiler, []string{"libz"}) != previous; changed != expected {
			t.Errorf("%s: hash changed is %t, expected %t", name, changed, expected)
		}
	}
}

func TestIdentifyDistinguishesClangFromGCC(t *testing.T) {
	// clang defines the __GNUC__ macros too.
	path := writeScript(t, `printf '#define %s %s\n' __GNUC__ 4 __GNUC_MINOR__ 2 __GNUC_PATCHLEVEL__ 1 __clang_major__ 18 __clang_minor__ 1 __clang_patchlevel__ 8`)
	if compiler, err := IdentifyCompiler(t.Context(), path); err != nil || compiler.Name != "clang" || compiler.Version != "18.1.8" {
		t.Errorf("got %+v, %v", compiler, err)
	}
	if _, err := IdentifyCompiler(t.Context(), path+"-missing"); err == nil || !strings.Contains(err.Error(), "--compiler") {
		t.Errorf("a missing compiler returned %v", err)
	}
}

// The wrapper script is hashed as the compiler, so a change of its text invalidates existing caches.
func TestPortableWrapperTextIsStable(t *testing.T) {
	fake, dir := createFakeToolchain(t), t.TempDir()
	testenv.Must(dir, WritePortableCompiler(t.Context(), fake.compiler, "/sysroot", dir, "/tools"))(t)
	expected := "#!/bin/sh\nexec " + fake.compiler + ` '-specs=/tools/specs' -static-libgcc -L/tools/lib -idirafter /tools/include '--sysroot=/sysroot' "$@"` + "\n"
	if script := testenv.Must(os.ReadFile(filepath.Join(dir, PortableCompilerPath)))(t); string(script) != expected {
		t.Errorf("got %q, expected %q", script, expected)
	}
}
