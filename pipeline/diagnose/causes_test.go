package diagnose

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	actionPrefix   = actionHeader + "\n"
	inclusionError = "ERROR: /src/a/BUILD:1:1: undeclared inclusion(s) in rule '//a:a':\n"
)

// causeCase is a log, as the text before its error line and the rest, and the expected diagnosis.
type causeCase struct{ prefix, errorText, id, advice string }

var causeCases = []causeCase{
	{actionPrefix, "a.cc:9:1: fatal error: error writing to /tmp/a.s: No space left on device", "disk-full", "cache clear"},
	{actionPrefix, "gcc: fatal error: Killed signal terminated program cc1plus", "out-of-memory", "--jobs"},
	{actionPrefix, "gcc: internal compiler error: Killed (program cc1plus)", "out-of-memory", "--jobs"},
	{"", "Server terminated abruptly (error code: 14, error message: 'Socket closed', log file: '/out/jvm.out')", "out-of-memory", "--jobs"},
	{"", "ERROR: no such package '@a//': /out/a/.nfs0001 (Device or resource busy)", "nfs", "--cache-dir"},
	{"ERROR: An error occurred during the fetch of repository 'a':\n   ", "java.io.IOException: Error downloading [https://a.example/a.zip] to /out/a.zip: Checksum was 11 but wanted 22", "checksum-mismatch", "--download-mirror"},
	{fetchHeader, "Error in download: java.io.IOException: Error downloading [https://a.example/a, https://b.example/a] to /out: 404", "download", "failed (https://a.example/a)"},
	{"", "ERROR: no such package '@a//': Error cloning repository: timeout", "download", "failed (@a)"},
	{"patching file a.cc\n", "Hunk #1 FAILED at 3.", "patch-rejected", "--patch"},
	{actionPrefix, "nvcc fatal   : Unsupported gpu architecture 'compute_21'", "cuda-arch", "compute_21"},
	{actionPrefix, "clang: error: unsupported CUDA gpu architecture: sm_120", "cuda-arch", "--cuda-arch"},
	{actionPrefix, "Could not find any cudnn.h, cudnn_version.h matching version '8' in any subdirectory:", "cudnn-missing", "--cudnn-folder"},
	{fetchHeader, "Error in fail: Could not find any cublas_api.h matching version '11'", "cuda-missing", "--cuda-folder"},
	{actionPrefix, "host_config.h:1:2: error: #error -- unsupported GNU version!", "cuda-host-compiler", "--cuda"},
	{actionPrefix + "Traceback (most recent call last):\n", "ModuleNotFoundError: No module named 'keras_applications'", "python-module", "--pip-package keras_applications"},
	{"", "ERROR: No matching distribution found for numpy", "python-distribution", "has no numpy"},
	{actionPrefix, "AttributeError: module 'numpy' has no attribute 'object'", "python-package-version", "module numpy"},
	{"", "error: invalid command 'bdist_wheel'", "python-packaging", "--pip-package wheel"},
	{actionPrefix, "gcc: error: unrecognized command-line option '--cuda-path=/opt/cuda'", "clang-flag", "flag --cuda-path "},
	{actionPrefix, "gcc: error: unrecognized command-line option ‘-Qunused-arguments’", "clang-flag", "--compiler"},
	{actionPrefix, "a/a.cc:1:10: fatal error: 'stddef.h' file not found", "compiler-headers", "--compiler"},
	{actionPrefix, "a/a.cc:1:10: fatal error: 'array' file not found", "libstdcxx-headers", "--system-package"},
	{actionPrefix, "gcc: error trying to exec 'cc1': execvp: No such file or directory", "compiler-incomplete", "symlink"},
	{inclusionError, "this rule is missing dependency declarations for the following files included by 'a/a.cc':\n  'b/b.h'", "undeclared-dependency", "--patch"},
	{inclusionError, "this rule is missing dependency declarations for the following files included by 'a/a.cc':\n  '/opt/cc/include/stdint.h'", "include-directories", "--compiler"},
	{actionPrefix, "/out/protoc: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.20' not found (required by /out/protoc)", "libstdcxx-runtime", "GLIBCXX_3.4.20"},
	{actionPrefix, "a/a.h:1:1: internal compiler error: in assign_temp, at function.c:968", "compiler-bug", "another compiler"},
	{actionPrefix, "a.S:1: Error: no such instruction: `vpdpbusd'", "binutils-too-old", "--build-on"},
	{actionPrefix, "gcc: error: unrecognized command line option '-std=c++14'", "compiler-too-old", "--os"},
	{actionPrefix, "a.cc:3:5: error: 'numeric_limits' is not a member of 'std'", "compiler-too-new", "--build-on"},
	{actionPrefix, "ld.lld: error: version script assignment of 'global' to symbol 'init_a' failed: symbol not defined", "linker-too-new", "--undefined-version"},
	{actionPrefix, "a.cc:(.text+0x1): undefined reference to `f()'", "undefined-symbol", "--bazel-args"},
	{actionPrefix, "bash: line 1: 12 Illegal instruction (core dumped) gen", "builder-instructions", "lower --cpu"},
	{"==> check\n", "F a/guard.cc:7] The TensorFlow library was compiled to use AVX2 instructions", "wheel-instructions", "raise --cpu"},
	{actionPrefix, "a.cc:1:10: fatal error: zlib.h: No such file or directory", "header-missing", "header zlib.h"},
	{actionPrefix, "a.cc:1:10: fatal error: 'zlib.h' file not found", "header-missing", "--system-package"},
	{actionPrefix, "/out/python3: error while loading shared libraries: libcrypt.so.1: cannot open shared object file: No such file or directory", "library-missing", "library libcrypt.so.1 "},
	{actionPrefix, "/usr/bin/ld: cannot find -lz", "library-missing", "--system-package"},
	{actionPrefix, "env: 'python3': No such file or directory", "executable-missing", "executable python3 "},
	{actionPrefix, "bash: line 1: swig: command not found", "executable-missing", "executable swig "},
	{actionPrefix, "FileNotFoundError: [Errno 2] No such file or directory: 'patchelf'", "executable-missing", "patchelf is missing; install it with --system-package"},
	{"", "ERROR: /src/WORKSPACE:1:1: name 'http_archive' is not defined", "bazel-version", "--bazel"},
	{"", "ERROR: --nonsense :: Unrecognized option: --nonsense", "unknown-option", "define --nonsense"},
}

func TestCauses(t *testing.T) {
	for _, c := range causeCases {
		report := analyzeText(t, c.prefix+c.errorText+"\n")
		expectedError := strings.ReplaceAll(c.errorText, "\n ", "")
		if report.Error != expectedError || report.CauseID != c.id || !strings.Contains(report.Cause+"; "+report.Fix, c.advice) {
			t.Errorf("%s\nexpected %s with %q, got %s:\n%s", c.errorText, c.id, c.advice, report.CauseID, report)
		}
	}
}

func TestCausePrecedence(t *testing.T) {
	for output, expectedID := range map[string]string{
		"a.cc:1:1: fatal error: zlib.h: No such file\ngcc: error: unrecognized command line option '-Wa'":      "header-missing",
		"a.s:1: Error: no such instruction: `vmo'\ngcc: fatal error: Killed signal terminated program cc1plus": "out-of-memory",
		"a.cc:1:1: error: x\ncc1plus: warning: unrecognized command line option '-Wa'":                         "",
	} {
		if report := analyzeText(t, actionPrefix+output); report.CauseID != expectedID {
			t.Errorf("%s\nexpected %q, got %q", output, expectedID, report.CauseID)
		}
	}
}

func TestEveryCauseIsTestedAndNamesDocumentedFlags(t *testing.T) {
	var documentation string
	for _, path := range []string{"../../docs/flags.md", "../../docs/commands.md"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		documentation += string(text)
	}
	for _, cause := range loadCauses() {
		if cause.Pattern != nil && !slices.ContainsFunc(causeCases, func(c causeCase) bool { return c.id == cause.ID }) {
			t.Errorf("%s has no row in causeCases", cause.ID)
		}
		flags := regexp.MustCompile(` (--[\w-]+)`).FindAllStringSubmatch(cause.Fix, -1)
		if len(flags) == 0 {
			t.Errorf("the fix of %s names no flag", cause.ID)
		}
		for _, flag := range flags {
			if !strings.Contains(documentation, "`"+flag[1]+"`") {
				t.Errorf("the fix of %s names the undocumented flag %s", cause.ID, flag[1])
			}
		}
	}
}
