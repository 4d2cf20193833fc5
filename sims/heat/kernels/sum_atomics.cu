// Total heat, first rung: every thread adds to one number, so the additions queue up.

#include "sims/launch/kernel.cuh"

namespace warplight::heat {

__global__ void sum_atomics(const float* cells, unsigned count, double* total) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(total, static_cast<double>(cells[i]));
}

EXPORT_KERNEL(sum_atomics, sum_atomics)

}  // namespace warplight::heat
