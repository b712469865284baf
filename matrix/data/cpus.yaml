# CPU targets, each after the one that it extends. `adds` lists, named as in /proc/cpuinfo, the
# instruction sets that a compiler may use. `march` is the compiler's name for the target, from the
# version in `since`; before that, a `generic` target is passed as individual flags. So is any target with
# `needs`, from the compiler versions given there. Without --cpu, -m flags select the first row that has them.
#
# An alias is a name for a CPU that runs the target. Where it has further instructions, such as those
# of arrowlake over alderlake, they are not used.
default_cpu: x86-64-v3

cpus:
  - {name: x86-64-v1, aliases: [x86-64, baseline, sse2, k8, opteron, athlon64, athlon-fx], generic: true, adds: [cmov, cx8, fpu, fxsr, mmx, sse, sse2, syscall], march: x86-64, since: {gcc: "4", clang: "3"}, qemu: qemu64, source: &psabi "https://gitlab.com/x86-psABIs/x86-64-ABI"}
  - {name: x86-64-v2, aliases: [noavx, sse4.2], generic: true, extends: x86-64-v1, adds: [cx16, lahf_lm, popcnt, pni, ssse3, sse4_1, sse4_2], march: x86-64-v2, since: {gcc: "11", clang: "12"}, qemu: Nehalem, source: *psabi}
  - {name: avx, aliases: [noavx2], generic: true, extends: x86-64-v2, adds: [avx, xsave], qemu: SandyBridge, source: "https://github.com/tensorflow/tensorflow/issues/46496"}
  - {name: x86-64-v3, aliases: [avx2, noavx512, yongfeng, shijidadao], generic: true, extends: avx, adds: [avx2, bmi1, bmi2, f16c, fma, abm, movbe], march: x86-64-v3, since: {gcc: "11", clang: "12"}, qemu: Haswell, source: *psabi}
  - {name: x86-64-v4, aliases: [avx512], generic: true, extends: x86-64-v3, adds: &avx512 [avx512f, avx512bw, avx512cd, avx512dq, avx512vl], march: x86-64-v4, since: {gcc: "11", clang: "12"}, needs: {gcc: "6"}, source: *psabi}

  # `old_march` is what gcc 4.8 calls it.
  - {name: nehalem, extends: x86-64-v2, march: nehalem, old_march: corei7, since: &gcc49 {gcc: "4.9", clang: "4"}, qemu: Nehalem, source: &archspec "https://github.com/archspec/archspec-json"}
  - {name: westmere, aliases: [lujiazui], extends: nehalem, adds: [aes, pclmulqdq], march: westmere, since: *gcc49, qemu: Westmere, source: *archspec}
  - {name: sandybridge, extends: westmere, adds: [avx, xsave], march: sandybridge, old_march: corei7-avx, since: *gcc49, qemu: SandyBridge, source: *archspec}
  - {name: ivybridge, extends: sandybridge, adds: [f16c, rdrand], march: ivybridge, old_march: core-avx-i, since: *gcc49, qemu: IvyBridge, source: *archspec}
  - {name: haswell, extends: ivybridge, adds: [avx2, bmi1, bmi2, fma, abm, movbe], march: haswell, old_march: core-avx2, since: *gcc49, qemu: Haswell, source: *archspec}
  - {name: broadwell, extends: haswell, adds: [adx, rdseed], march: broadwell, since: *gcc49, qemu: Broadwell, source: *archspec}
  - {name: skylake, extends: broadwell, adds: [clflushopt, xsavec], march: skylake, since: {gcc: "6", clang: "4"}, qemu: Skylake-Client, source: *archspec}
  - {name: skylake-avx512, aliases: [skx], extends: skylake, adds: *avx512, march: skylake-avx512, since: {gcc: "6", clang: "4"}, source: *archspec}
  - {name: cascadelake, extends: skylake-avx512, adds: [avx512_vnni], march: cascadelake, since: {gcc: "9", clang: "8"}, source: *archspec}
  - {name: icelake, aliases: [icelake-server, rocketlake, tigerlake], extends: cascadelake, adds: [avx512vbmi, avx512ifma, avx512_vbmi2, avx512_vpopcntdq, avx512_bitalg, gfni, sha_ni, vaes, vpclmulqdq], march: icelake-client, since: {gcc: "8", clang: "7"}, source: *archspec}
  - {name: sapphirerapids, aliases: [emeraldrapids, graniterapids, graniterapids-d, diamondrapids], extends: icelake, adds: [avx512_bf16, amx_bf16, amx_int8, amx_tile], march: sapphirerapids, since: {gcc: "11", clang: "12"}, source: *archspec}
  - {name: znver1, aliases: [zen, zen1, c86-4g-m4, c86-4g-m6], extends: x86-64-v3, adds: [aes, pclmulqdq, rdseed, sse4a, clflushopt, xsavec], march: znver1, since: {gcc: "6", clang: "4"}, qemu: EPYC, source: *archspec}
  - {name: znver2, aliases: [zen2], extends: znver1, adds: [clwb], march: znver2, since: {gcc: "9", clang: "9"}, qemu: EPYC-Rome, source: *archspec}
  - {name: znver3, aliases: [zen3], extends: znver2, adds: [vaes, vpclmulqdq], march: znver3, since: {gcc: "10.3", clang: "12"}, qemu: "EPYC-Milan,+vaes", source: *archspec}
  - {name: znver4, aliases: [zen4, c86-4g-m7, c86-4g-m8], extends: znver3, adds: [avx512f, avx512bw, avx512cd, avx512dq, avx512vl, avx512_vnni, avx512_bf16, avx512vbmi, avx512ifma, avx512_vbmi2, avx512_vpopcntdq, avx512_bitalg, gfni], march: znver4, since: {gcc: "12.3", clang: "16"}, source: *archspec}
  - {name: znver5, aliases: [zen5, znver6, zen6], extends: znver4, adds: [avx512_vp2intersect, avx_vnni], march: znver5, since: {gcc: "14", clang: "19"}, source: *archspec}
  - {name: cannonlake, extends: skylake-avx512, adds: [avx512vbmi, avx512ifma, sha_ni], march: cannonlake, since: {gcc: "8", clang: "4"}, source: *archspec}
  - {name: alderlake, aliases: [raptorlake, meteorlake, gracemont, arrowlake, arrowlake-s, lunarlake, pantherlake, wildcatlake, novalake, sierraforest, grandridge, clearwaterforest], extends: skylake, adds: [avx_vnni, clwb, gfni, sha_ni, vaes, vpclmulqdq], march: alderlake, since: {gcc: "11", clang: "12"}, source: *archspec}
  - {name: bdver1, aliases: [bulldozer], extends: avx, adds: [abm, aes, pclmulqdq, sse4a, xop, fma4], march: bdver1, since: &gcc48 {gcc: "4.8", clang: "4"}, source: *archspec}
  - {name: bdver2, aliases: [piledriver, bdver3, steamroller], extends: bdver1, adds: [bmi1, f16c, fma, tbm], march: bdver2, since: *gcc48, source: *archspec}
  - {name: bdver4, aliases: [excavator], extends: bdver2, adds: [avx2, bmi2, movbe, rdrand], march: bdver4, since: *gcc49, source: *archspec}
  - {name: nocona, extends: x86-64-v1, adds: [pni, cx16], march: nocona, since: *gcc48, qemu: qemu64, source: *archspec}
  - {name: core2, extends: nocona, adds: [lahf_lm, ssse3], march: core2, since: *gcc48, qemu: core2duo, source: *archspec}

  # These are as `gcc -march=NAME -Q --help=target` and clang's table give them. Their `since` is a version
  # that is known to have the name, and may not be the first. A row without `march` has a name that
  # some compilers do not support, or that enables 3DNow!, which current CPUs cannot run.
  - {name: penryn, extends: core2, adds: [sse4_1], needs: *gcc48, qemu: Penryn, source: &llvm "https://github.com/llvm/llvm-project/blob/0562f7c686aa196639b56d2f4de58a85a5493e7e/llvm/lib/TargetParser/X86TargetParser.cpp"}
  - {name: bonnell, aliases: [atom], extends: core2, adds: [movbe], march: bonnell, since: &gcc8 {gcc: "8", clang: "19"}, needs: *gcc48, qemu: "core2duo,+movbe", source: *llvm}
  - {name: silvermont, aliases: [slm], extends: bonnell, adds: [sse4_1, sse4_2, popcnt, pclmulqdq, rdrand], march: silvermont, since: &gcc12 {gcc: "12", clang: "19"}, needs: *gcc48, qemu: "Westmere,+movbe,+rdrand", source: *llvm}
  - {name: goldmont, aliases: [goldmont-plus], extends: silvermont, adds: [aes, clflushopt, rdseed, sha_ni, xsave, xsavec], march: goldmont, since: *gcc12, needs: &gcc6 {gcc: "6", clang: "4"}, qemu: Denverton, source: *llvm}
  - {name: tremont, extends: goldmont, adds: [clwb, gfni], march: tremont, since: *gcc12, needs: {gcc: "8", clang: "7"}, qemu: Snowridge, source: *llvm}
  - {name: cooperlake, extends: cascadelake, adds: [avx512_bf16], march: cooperlake, since: *gcc12, needs: {gcc: "11", clang: "12"}, source: *llvm}
  - {name: knl, aliases: [knm], extends: broadwell, adds: [avx512f, avx512cd], needs: *gcc6, source: *llvm}
  - {name: sse3, aliases: [k8-sse3, opteron-sse3, athlon64-sse3, eden-x2], extends: x86-64-v1, adds: [pni], needs: *gcc48, qemu: qemu64, source: *llvm}
  - {name: ssse3, aliases: [nano, nano-1000, nano-2000], extends: sse3, adds: [ssse3], needs: *gcc48, qemu: Conroe, source: &gcc the output of gcc 16.2}
  - {name: sse4.1, aliases: [nano-3000, nano-x2, nano-x4, eden-x4], extends: ssse3, adds: [sse4_1], needs: *gcc48, qemu: Penryn, source: *gcc}
  - {name: amdfam10, aliases: [barcelona, k10], extends: sse3, adds: [cx16, lahf_lm, popcnt, abm, sse4a], needs: *gcc48, qemu: phenom, source: *llvm}
  - {name: btver1, extends: amdfam10, adds: [ssse3], march: btver1, since: *gcc8, needs: *gcc48, qemu: "phenom,+ssse3", source: *llvm}
  - {name: btver2, extends: btver1, adds: [sse4_1, sse4_2, aes, pclmulqdq, avx, xsave, bmi1, f16c, movbe], march: btver2, since: *gcc8, needs: *gcc48, qemu: "SandyBridge,+abm,+sse4a,+bmi1,+f16c,+movbe", source: *llvm}

# A feature's -m flag, where that is not its name without underscores.
cpu_flags:
  pni: sse3
  sse4_1: sse4.1
  sse4_2: sse4.2
  lahf_lm: sahf
  bmi1: bmi
  abm: lzcnt
  pclmulqdq: pclmul
  rdrand: rdrnd
  sha_ni: sha
  amx_bf16: amx-bf16
  amx_int8: amx-int8
  amx_tile: amx-tile

# Other names for features, from macOS's sysctl and from compilers.
cpu_spellings:
  sse3: pni
  sse4: sse4_2
  sse4.1: sse4_1
  sse4.2: sse4_2
  avx1.0: avx
  lahf: lahf_lm
  lzcnt: abm
  sha: sha_ni
