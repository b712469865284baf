# What Bazel's flags do to a build. These tables apply to --bazel-args, to rules and to rc files.

# `pattern` matches --name or --name=value, and the last matching row wins. A flag with no row has the effect `output`.
#   output       may change the wheel, so it is in the label and the keys
#   compiler     as output, and its -m options must agree with --cpu
#   environment  as compiler, and it must not contradict a variable that tfwheel sets
#   none         cannot change the wheel, so it is in no label or key
# A `boolean` flag does not take the next word as its value.
flag_classes:
  - name: switches
    pattern: '^--(no[a-z_]+|incompatible_\w+|stamp|distinct_host_configuration|force_pic|enable_\w+|(experimental_)?strict_action_env|experimental_repo_remote_exec)(=|$)'
    effect: output
    boolean: true
    source: &reference https://bazel.build/reference/command-line-reference
  - {name: compiler, pattern: '^--\w*opt(=|$)', effect: compiler, source: *reference}
  - {name: environment, pattern: '^--(repo|action|host_action)_env(=|$)', effect: environment, source: *reference}
  - name: reporting-switches
    pattern: '^--(no)?(verbose_failures|keep_going|subcommands|announce_rc|verbose_explanations|sandbox_debug|show_(progress|loading_progress|timestamps|task_finish)|worker_verbose|progress_in_terminal_title)(=|$)'
    effect: none
    boolean: true
    source: *reference
  - name: reporting
    pattern: '^--((color|curses|show_result|show_progress_rate_limit|progress_report_interval|output_filter|auto_output_filter|ui_event_filters|ui_actions_shown|explain|profile|logging|execution_log_\w+|test_output|test_summary|experimental_ui_max_stdouterr_bytes)(=|$)|config=(short|verbose)_logs$)'
    effect: none
    source: *reference
  - name: resources
    pattern: '^--(jobs|local_(ram_|cpu_)?resources|local_test_jobs|ram_utilization_factor|loading_phase_threads|worker_max_instances)(=|$)'
    effect: none
    source: *reference
  - name: memory-switches
    pattern: '^--(no)?(discard_analysis_cache|keep_state_after_build|track_incremental_state)(=|$)'
    effect: none
    boolean: true
    source: *reference
  # Every action's key has the toolchain's hash, and every download has a checksum.
  - name: caches
    pattern: '^--(disk_cache|repository_cache|distdir|remote_(http_)?cache|remote_(timeout|retries|max_connections|instance_name)|http_timeout_scaling|experimental_repository_downloader_retries|tls_\w+|google_credentials|credential_helper)(=|$)'
    effect: none
    source: *reference
  - name: cache-switches
    pattern: '^--(no)?(remote_(upload_local_results|accept_cached|local_fallback|cache_compression)|google_default_credentials)(=|$)'
    effect: none
    boolean: true
    source: *reference
  # The wheel contains no Java. Debian's system rc file sets --host_javabase.
  - {name: java, pattern: '^--(host_)?javabase(=|$)', effect: none, source: *reference}
  # Before `build` in a pasted command line, these are dropped.
  - {name: startup, pattern: '^--(output_base|output_user_root|host_jvm_args|max_idle_secs|(no)?batch|no(home|system)_rc)(=|$)', effect: none, source: *reference}

# How much a build reads of an absolute path in a flag. `pattern` matches the flag's name, a space, and the
# option or variable before the path: "--linkopt -L". The last matching row wins, and the default is `tree`.
#   tree       every file below the path
#   children   the files directly in it
#   file       the path, if it is a regular file
#   toolchain  as tree; for --bazel-args and rules, the compiler's hash already covers it
#   none       nothing: it is an output, or only text
flag_paths:
  - name: search-path
    pattern: '^--(host_)?(c|cxx|conly|link)opt (-I|-isystem|-idirafter|-iquote|-B|--sysroot|--gcc-toolchain)$'
    scope: toolchain
    source: &gcc https://gcc.gnu.org/onlinedocs/gcc/Directory-Options.html
  - {name: library-path, pattern: ' (-L|--library-path|-rpath-link|LIBRARY_PATH)$', scope: children, source: *gcc}
  - {name: macro, pattern: ' -D\w*$|^--define ', scope: file, source: *gcc}
  - {name: install-prefix, pattern: '^--define (PREFIX|LIBDIR|INCLUDEDIR|PROTOBUF_INCLUDE_PATH)$', scope: none, source: "https://github.com/tensorflow/tensorflow/blob/v2.14.1/.bazelrc"}
  - name: text-or-output
    pattern: ' (--?rpath|-R|-Map|--dynamic-linker|-f\w+-prefix-map|-fprofile-(generate|instr-generate|dir)|\w*(TMP|TEMP|TMPDIR|CACHE_DIR|CACHE)|JAVA_HOME)$|^--(fdo_instrument|test_\w+|sandbox_\w+|build_event_\w+|package_path) '
    scope: none
    source: *gcc

# Variables that a flag cannot set to another value than tfwheel's. `pattern` matches the name.
owned_variables:
  - {pattern: '^(TF_NEED_CUDA|(TF|HERMETIC)_CUDA_VERSION)$', advice: use --cuda, source: &builder "the environment that tfwheel's recipes and builder set"}
  - {pattern: '^(TF|HERMETIC)_CUDA_COMPUTE_CAPABILITIES$', advice: use --cuda-arch, source: *builder}
  - {pattern: '^(TF|HERMETIC)_CUDNN_VERSION$', advice: use --cudnn, source: *builder}
  - {pattern: '^TF_NCCL_VERSION$', advice: use --nccl, source: *builder}
  - {pattern: '^(TF_NEED_TENSORRT|TF_TENSORRT_VERSION)$', advice: use --tensorrt, source: *builder}
  - {pattern: '^(TF_CUDA_PATHS|CUDA_TOOLKIT_PATH|(CUDNN|NCCL|TENSORRT)_(INSTALL|HDR)_PATH)$', advice: use --cuda-folder or --cuda-archive, source: *builder}
  - {pattern: '^TF_NEED_(ROCM|OPENCL|OPENCL_SYCL|SYCL)$', advice: "remove it, because wheels are built for CPUs and CUDA only", source: *builder}
  - {pattern: '^((TF|HERMETIC)_PYTHON_VERSION|PYTHON_(BIN|LIB)_PATH)$', advice: use --python, source: *builder}
  - {pattern: '^(CC|BAZEL_COMPILER|CLANG(_CUDA)?_COMPILER_PATH|GCC_HOST_COMPILER_(PATH|PREFIX)|TF_CUDA_CLANG)$', advice: "use --configure TF_NEED_CLANG=1 or 0, or --compiler on the host runner", source: *builder}
  - {pattern: '^(TF_SYSTEM_LIBS|HERMETIC_PYTHON_(URL|SHA256|PREFIX))$', advice: use --configure, source: *builder}
  - {pattern: '^LD_LIBRARY_PATH$', advice: "export it for the host runner, or set it in the builder image", source: *builder}
  - {pattern: '^(PIP_CONFIG_FILE|RULES_PYTHON_PIP_ISOLATED)$', advice: use --pip-index, source: *builder}
  - {pattern: '^(PATH|HOME|USER|PYTHONDONTWRITEBYTECODE|TFWHEEL_\w+)$', advice: remove it, source: *builder}

# Text that contains a credential. `public` lists values of the pattern's first group that are not secret.
credentials:
  - {name: header, pattern: '--(?:remote|bes)_\w*header', source: *reference}
  - {name: url-login, pattern: '(?i)(?:https?|grpcs?|ftp)://[^/\s]*@|://[^/@\s]*:[^/@\s]*@', source: "RFC 3986, userinfo"}
  - name: assignment
    pattern: '(?i)(?:^|[\s=,:?&''"])(?:-D)?[\w.]*(?:token|secret|password|passwd|passphrase|credentials?|authorization|_auth|_pat|_pass|signature|(?:api|access|private|secret|license)_?key(?:_id)?)=([^\s''"]+)'
    public: ["0", "1", "true", "false", changeit] # the last is the password of every JDK's trust store
    source: &convention naming conventions
  - {name: token-format, pattern: '\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}|glpat-[\w-]{20}|AKIA[0-9A-Z]{16})|(?i:bearer) [\w.~+/-]{8}', source: *convention}
