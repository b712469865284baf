#pragma once

namespace tensorflow {

enum Register { kEax, kEbx, kEcx, kEdx };

// An instruction set, and where CPUID reports it.
struct CpuFeature {
  const char* name;
  unsigned leaf;
  Register reg;
  int bit;
};

// The instruction sets that the compiler flags enabled. Ends with a null name.
extern const CpuFeature kCompiledFeatures[];

}  // namespace tensorflow
