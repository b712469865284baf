package testenv

import "path/filepath"

// InstallGCC8 returns a gcc 8.5 with a glibc 2.17 sysroot. It is the newest gcc that compiles TensorFlow 1.x.
func InstallGCC8() (string, error) {
	prefix, err := InstallConda("gcc-8", "gxx_impl_linux-64=8.5", "sysroot_linux-64=2.17")
	return filepath.Join(prefix, "bin", "x86_64-conda-linux-gnu-gcc"), err
}

// InstallClang18 returns a clang 18 with lld and gcc 13's libstdc++, the combination of Ubuntu 24.04.
func InstallClang18() (string, error) {
	prefix, err := InstallConda("clang-18", "clangxx=18", "lld=18", "libgcc-devel_linux-64=13", "libstdcxx-devel_linux-64=13", "sysroot_linux-64=2.28")
	return filepath.Join(prefix, "bin", "clang"), err
}
