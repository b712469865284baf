#pragma once

namespace tensorflow {

// The number of GPUs that the driver reports. Only a CUDA build has these two functions.
int CountGpus();

// MatMul on the first GPU.
void MatMulOnGpu(const float* a, const float* b, float* out, long rows, long inner, long columns);

}  // namespace tensorflow
