# Known causes of a failed build. Patterns select the cause, never the error line.
#
# The rows are matched in order against the error line, and then against the other messages of the
# same failure. A specific row therefore precedes a general one.
#
#   id           stable name, reported as cause_id. An error whose errcode.Code equals it selects the row
#   pattern      RE2; $1 in cause and fix is its first group. A row without one is selected only by its code
#   overrides    a match in any message wins, because this cause produces misleading errors
#   action_only  matches only in the output of a Bazel action
#   fix          names the tfwheel flag that applies

# Resources
- id: disk-full
  overrides: true
  pattern: '(?i)No space left on device|Disk quota exceeded'
  cause: the disk is full
  fix: free some space, lower --cache-size, or run `cache clear`; finished work is kept
- id: out-of-memory
  overrides: true
  pattern: 'Killed signal terminated program|internal compiler error: Killed|unable to execute command: Killed|\(Killed\)|virtual memory exhausted|out of memory allocating|^Killed$|: +\d+ Killed |instance of .std::bad_alloc|LLVM ERROR: out of memory|java\.lang\.OutOfMemoryError|Server terminated abruptly|terminated with signal 9|signal: killed|^exit code: 137\b'
  cause: the machine ran out of memory
  fix: lower --jobs, or add memory to the builder; finished work is kept
- id: nfs
  pattern: '/\.nfs[0-9a-f]+\W+Device or resource busy'
  cause: Bazel's output base is on NFS
  fix: pass a --cache-dir on a local disk
- id: engine-lost
  cause: the Dagger engine stopped, or the connection to it was lost
  fix: start it and run this again; a crashed engine loses its cache volume, but not a --remote-cache

# Downloads and patches
- id: checksum-mismatch
  pattern: 'Checksum was \w+ but wanted'
  cause: a downloaded file does not match its checksum
  fix: pass a --download-mirror that has the original (--bazel-mirror for Bazel), or correct the URL with --patch; verification is never disabled
- id: download
  pattern: 'Error downloading \[?([^\s,\]]+)|no such package ''(@[^/]+)//.*(?:Error cloning repository|git-upload-pack|IOException: thread interrupted)'
  cause: a download failed ($1$2)
  fix: check the network and proxy; if the URL is gone, pass --download-mirror, or correct it with --patch
- id: bazel-download
  cause: a download failed (Bazel)
  fix: check the network and proxy, or pass --bazel-mirror or --bazel-binary
- id: patch-rejected
  pattern: 'Hunk #\d+ FAILED|can.t find file to patch|previously applied\) patch detected|Only garbage was found'
  cause: a patch does not apply to this source
  fix: regenerate the --patch file against this version, with paths for `patch -p1`

# CUDA
- id: cuda-arch
  pattern: '(?i)Unsupported (?:CUDA )?gpu architecture:? \W*((?:sm|compute)_\w+)'
  cause: this CUDA toolkit or clang is too old for the GPU architecture $1, or has dropped it
  fix: remove it from --cuda-arch, or choose a --cuda (for clang, a --compiler) that supports it
- id: cudnn-missing
  pattern: '(?i)(?:Could not|Cannot) find (?:any )?(?:lib)?cudnn'
  cause: cuDNN is not installed in the requested version
  fix: pass the installed version to --cudnn, or its directory to --cudnn-folder
- id: cuda-missing
  pattern: '(?:Could not|Cannot) find (?:any )?(?:cuda|(?:lib)?cu(?:blas|dart|fft|pti|rand|solver|sparse))|declared output ''\S*/cuda/\S+'' was not created'
  cause: the CUDA toolkit is incomplete, or is not the configured version
  fix: pass the installed version to --cuda, or a complete toolkit to --cuda-folder
- id: cuda-host-compiler
  pattern: 'unsupported (?:GNU|clang) version'
  cause: the compiler is newer than this CUDA toolkit supports
  fix: choose a newer --cuda, an older distro with --build-on, or on the host runner an older --compiler

# Python
- id: python-module
  pattern: '(?:ModuleNotFoundError|ImportError): No module named \W?([\w-]+)'
  cause: the Python module $1 is missing
  fix: add --pip-package $1
- id: python-distribution
  pattern: 'No matching distribution found for (\S+)'
  cause: the package index has no $1 for this Python
  fix: select another index with --pip-index, or another version with --pip-package
- id: python-package-version
  pattern: 'ImportError: cannot import name \W?\w+\W? from \W?([\w.]+)|AttributeError: module \W?([\w.]+)\W? has no attribute'
  cause: the installed version of the Python module $1$2 is incompatible with this source
  fix: pin a version of its package from the time of this release with --pip-package
- id: python-packaging
  pattern: 'invalid command .bdist_wheel'
  cause: the Python package wheel is missing
  fix: add --pip-package wheel

# The compiler's installation
- id: clang-flag
  pattern: 'unrecognized command[ -]line option \W*?(--cuda-[\w-]+|--no-cuda-[\w-]+|-Qunused-arguments|-Xclang|-Xcuda-\w+|-fcolor-diagnostics|-fcuda-[\w-]+|-stdlib=\w+|-Wthread-safety|-Wself-assign|-Wno-gnu-[\w-]+)'
  cause: the clang flag $1 was passed to gcc
  fix: pass clang to --compiler on the host runner, or remove the flag or its configuration from --bazel-args
- id: compiler-headers
  pattern: 'fatal error: \W?((?:stddef|stdarg|stdbool|float|\w*intrin|cpuid)\.h)\W? ?(?:No such file|file not found)'
  cause: the compiler cannot find its own header $1
  fix: set --compiler to the real path of a complete installation, not a symlink or a copy of the executable
- id: libstdcxx-headers
  pattern: 'fatal error: ''([a-z_]+|bits/c\+\+config\.h)'' file not found'
  cause: clang cannot find libstdc++'s headers (<$1>)
  fix: install the libstdc++ development package of the newest installed gcc with --system-package
- id: compiler-incomplete
  pattern: '(?:error trying to exec|cannot execute) \W*(cc1\w*)'
  cause: the compiler is incomplete, or is invoked through a symlink, so it cannot find $1
  fix: install g++ with --system-package, or set --compiler to the real path
- id: undeclared-dependency
  pattern: 'files included by ''[^'']+'': ''(?:[^/'']|[^'']*/tensorflow/(?:core|compiler|python|stream_executor)/)'
  cause: a BUILD file does not declare a header that the source includes
  fix: add the dependency with --patch, or build a released --tensorflow
- id: include-directories
  pattern: 'undeclared inclusion\(s\) in rule|missing dependency declarations for the following files'
  cause: the compiler's include directories are not those that Bazel recorded
  fix: set --compiler to the real path, not a symlink or a wrapper; after a compiler upgrade, build with --no-cache
- id: libstdcxx-runtime
  pattern: 'version .((?:GLIBCXX|CXXABI)_[\d.]+). not found'
  cause: a build tool loads an older libstdc++ than its compiler's, without $1
  fix: add the compiler's library directory to LD_LIBRARY_PATH, or set --compiler to the system's compiler

# Versions of the compiler and the linker
- id: compiler-bug
  pattern: 'internal compiler error: |PLEASE submit a bug report|frontend command failed'
  cause: the compiler crashed with an internal error
  fix: use another compiler, with --os or --build-on, or on the host runner with --compiler
- id: binutils-too-old
  pattern: 'Error: no such instruction|Error: suffix or operands invalid|unsupported reloc \d+|unrecognized relocation|\bld(?:\.\w+)?: (?:\S+: unknown option|unrecognized option)'
  cause: the assembler or the linker is older than the compiler or this source requires
  fix: choose a newer distro with --os or --build-on, or pass a --compiler whose directory has its own binutils
- id: compiler-too-old
  pattern: 'unrecognized command[ -]line option|bad value .* for .?-march=|unknown target CPU|\W(?:override|constexpr|nullptr)\W+ (?:does not name a type|was not declared)|requires compiler and library support for the ISO C\+\+|C\+\+ versions less than C\+\+\d+ are not supported'
  cause: the compiler is too old for this source or these flags
  fix: choose a newer distro with --os or --build-on, a lower --cpu, or on the host runner another --compiler
- id: compiler-too-new
  pattern: 'numeric_limits.{1,3} is not a member of|u?int\d+_t.{1,3} (does not name a type|has not been declared|was not declared)|\[-Werror[=,]|declaration of .*gettid'
  cause: the compiler or the C library is newer than this source
  fix: compile on an older distro with --build-on, choose a newer --tensorflow, or correct the source with --patch
- id: linker-too-new
  pattern: 'version script assignment of .* failed: symbol not defined'
  cause: the linker is newer than this source, and rejects undefined symbols in a version script
  fix: add --bazel-args=--linkopt=-Wl,--undefined-version, or compile on an older distro with --build-on
- id: undefined-symbol
  pattern: 'undefined reference to |undefined symbol: |symbol lookup error: '
  cause: no linked library defines a symbol, usually because of a link option, a system library or a mixed C++ ABI
  fix: build without custom --bazel-args and --configure values; if it still fails, choose a released --tensorflow

# CPU instructions
- id: builder-instructions
  action_only: true
  pattern: 'Illegal instruction|was compiled to use \S+ instructions'
  cause: the build ran code for a CPU newer than the builder's
  fix: build on a machine that has the target's instructions, or lower --cpu
- id: wheel-instructions
  pattern: 'was compiled to use \S+ instructions|qemu: uncaught target signal 4 '
  cause: the wheel contains instructions above its CPU label
  fix: remove the -m and -march flags from --patch, --bazel-args or the source's BUILD files, or raise --cpu

# Missing files
- id: header-missing
  pattern: 'fatal error: \W?([\w/.+-]+\.h)\W? ?(?:No such file|file not found)'
  cause: the header $1 is missing
  fix: install its development package with --system-package
- id: library-missing
  pattern: '([\w.+-]+\.so[\d.]*): cannot open shared object file|: (?:cannot find|unable to find library) (-l[\w.+-]+)'
  cause: the library $1$2 is missing
  fix: install its package with --system-package, or on the host runner add its directory to LD_LIBRARY_PATH
- id: executable-missing
  pattern: '(?:^|: )(?:line \d+: )?([\w.+-]+): command not found|\benv: \W?([\w.+-]+)\W?: No such file|FileNotFoundError: \[Errno 2\] No such file or directory: ''([\w+-]+)'''
  cause: the executable $1$2$3 is missing
  fix: install it with --system-package

# Bazel
- id: bazel-version
  pattern: 'requires Bazel\W+\d|Current Bazel version is \d|Please (?:up|down)grade your bazel|Use --incompatible_\w+=false|First argument of \W?load|no such attribute ''\w+'' in ''\w+'' rule|^ERROR: .*: name ''\w+'' is not defined|@bazel_tools//platforms have been removed'
  cause: this Bazel version is incompatible with this source
  fix: omit --bazel and --bazel-binary, so that the release's own version is used
- id: unknown-option
  pattern: 'Unrecognized option: (\S+)|Config value .?(\w+).? is not defined'
  cause: this Bazel or this source tree does not define $1$2
  fix: remove it from --bazel-args
