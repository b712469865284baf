package toolchain

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// findSiteBinutils returns the directory of the assembler and linker on the user's PATH, which sites provide in an
// environment module separate from the compiler's. A Python environment may contain a linker, but never both.
func findSiteBinutils() string {
	assembler, err := exec.LookPath("as")
	if err != nil {
		return ""
	}
	if _, found := process.FindExecutable("ld", filepath.Dir(assembler)); !found {
		return ""
	}
	return filepath.Dir(assembler)
}

var headerVariables = []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}

// GetSiteEnv returns the variables in which environment modules pass header and library directories to a compiler.
func GetSiteEnv() []string {
	return process.InheritEnv(append(slices.Clone(headerVariables), "LIBRARY_PATH")...)
}

// GetSiteFlags converts the result of GetSiteEnv to the searchFlags of Hash.
func GetSiteFlags() (flags []string) {
	for _, variable := range headerVariables {
		for _, dir := range getAbsoluteDirs(variable) {
			flags = append(flags, "-isystem"+dir)
		}
	}
	for _, dir := range getAbsoluteDirs("LIBRARY_PATH") {
		flags = append(flags, "-L"+dir)
	}
	return flags
}

func getAbsoluteDirs(variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv(variable)), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// HashLibraries hashes the libraries whose names start with one of namePrefixes, in the linker's search directories.
func HashLibraries(ctx context.Context, compiler string, namePrefixes []string) string {
	dirs := getAbsoluteDirs("LIBRARY_PATH")
	if libc, _ := newCompilerCommand(compiler, "-print-file-name=libc.so").Output(ctx); filepath.IsAbs(libc) {
		dirs = append(dirs, filepath.Dir(libc), "/usr/lib", "/usr/local/lib", "/usr/local/lib64")
	}
	digests := map[string]string{}
	for _, dir := range dirs {
		for _, prefix := range namePrefixes {
			for _, pattern := range []string{"*.so", "*.a"} {
				paths, _ := filepath.Glob(filepath.Join(dir, prefix+pattern))
				for _, path := range paths {
					file, _ := fsutil.HashFile(path) // an unreadable library cannot be linked either
					digests[path] = file.SHA256
				}
			}
		}
	}
	return fsutil.HashValues(digests)
}
