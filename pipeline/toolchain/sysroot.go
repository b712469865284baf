package toolchain

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tfwheel/pipeline/process"
)

// ReadGlibcVersion returns the glibc version that compiler builds against, in sysroot or, if that is empty, its default one.
func ReadGlibcVersion(ctx context.Context, compiler, sysroot string) (string, error) {
	query := newCompilerCommand(compiler, append(getSysrootFlags(sysroot), "-dM", "-E", "-xc", "-include", "features.h", os.DevNull)...)
	defines, err := query.Output(ctx)
	macros := parseMacros(defines)
	if err != nil || macros["__GLIBC__"] == "" {
		return "", errors.Join(fmt.Errorf("%s finds no glibc headers in %s", compiler, filepath.Join(sysroot, "/usr/include")), err)
	}
	return macros["__GLIBC__"] + "." + macros["__GLIBC_MINOR__"], nil
}

func getSysrootFlags(sysroot string) []string {
	if sysroot == "" {
		return nil
	}
	return []string{"--sysroot=" + sysroot}
}

// noRunpathSpecs restores gcc's default rule. That of conda's gcc adds its prefix to the RUNPATH of every binary.
const noRunpathSpecs = "*link_libgcc:\n%D\n\n"

// binutils are the executables that Bazel and TensorFlow look up in the compiler's directory.
var binutils = []string{"ar", "as", "ld", "ld.bfd", "ld.gold", "nm", "objcopy", "objdump", "strip"}

// PortableCompilerPath is the compiler's path relative to the directory that WritePortableCompiler writes.
const PortableCompilerPath = "bin/gcc"

// WritePortableCompiler writes into dir, which will be renamed to finalDir, a gcc whose output requires only the sysroot's
// glibc. It is a wrapper script, because flags would reach neither Bazel's compiler detection nor nvcc.
func WritePortableCompiler(ctx context.Context, compiler, sysroot, dir, finalDir string) error {
	archive, _ := newCompilerCommand(compiler, "-print-file-name=libstdc++.a").Output(ctx)
	if !filepath.IsAbs(archive) {
		return fmt.Errorf("%s has no libstdc++.a, and the target distro's shared libstdc++ is too old for it; install the compiler's static libstdc++ package", compiler)
	}
	// The first -L directory contains only the archive, so -lstdc++ links statically.
	words := append([]string{
		compiler, "-specs=" + filepath.Join(finalDir, "specs"), "-static-libgcc", "-L" + filepath.Join(finalDir, "lib"), "-idirafter", filepath.Join(finalDir, "include"),
	}, getSysrootFlags(sysroot)...)
	for index, word := range words {
		var err error
		if words[index], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return err
		}
	}
	err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "bin"), 0o755), os.MkdirAll(filepath.Join(dir, "lib"), 0o755),
		// Old Pythons' Python.h includes this and uses nothing of it, and conda's sysroots omit it.
		os.MkdirAll(filepath.Join(dir, "include"), 0o755), os.WriteFile(filepath.Join(dir, "include", "crypt.h"), nil, 0o644),
		os.Symlink(archive, filepath.Join(dir, "lib", "libstdc++.a")),
		os.WriteFile(filepath.Join(dir, "specs"), []byte(noRunpathSpecs), 0o644),
		os.WriteFile(filepath.Join(dir, PortableCompilerPath), []byte("#!/bin/sh\nexec "+strings.Join(words, " ")+" \"$@\"\n"), 0o755),
	)
	for _, name := range binutils {
		if executable, found := process.FindExecutable(name, GetSearchPath(compiler)); found {
			err = errors.Join(err, os.Symlink(executable, filepath.Join(dir, "bin", name)))
		}
	}
	return err
}

// TestPortableLink links all of libstdc++ into an executable, and returns the glibc versions that it requires. In a shared
// library, a libstdc++ built for a newer glibc would leave unversioned undefined symbols, which no check could detect.
func TestPortableLink(ctx context.Context, compiler, dir string) (glibcVersions []string, err error) {
	linkFlags := []string{"-Wl,--whole-archive", "-lstdc++", "-Wl,--no-whole-archive", "-Wl,--allow-multiple-definition", "-pthread", "-Wl,--no-as-needed", "-lm", "-lrt"}
	if err := TestCompile(ctx, compiler, linkFlags, dir); err != nil {
		return nil, err
	}
	executable, err := elf.Open(filepath.Join(dir, testExecutableName))
	if err != nil {
		return nil, err
	}
	defer executable.Close()
	symbols, err := executable.ImportedSymbols()
	for _, symbol := range symbols {
		if version, found := strings.CutPrefix(symbol.Version, "GLIBC_"); found {
			glibcVersions = append(glibcVersions, version)
		}
	}
	return glibcVersions, err
}
