// With WARPLIGHT_TEST_SMS=N, a test program sees a GPU of N SMs and runs on just those, through a
// green context: a slow card, for real, out of a fast one. The linker sends two calls here.

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace {

int wanted_sms() {
  const char* const text = std::getenv("WARPLIGHT_TEST_SMS");
  return text == nullptr ? 0 : std::stoi(text);
}

template <class Function, class... Args>
void call_driver(const char* name, Args... arguments) {
  void* function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault);
  if (function == nullptr || reinterpret_cast<Function*>(function)(arguments...) != CUDA_SUCCESS)
    throw std::runtime_error(std::string("WARPLIGHT_TEST_SMS: the driver refused ") + name);
}
#define DRIVER(name, ...) call_driver<decltype(name)>(#name, __VA_ARGS__)

CUgreenCtx small_context() {
  int device = 0;
  cudaGetDevice(&device);
  CUdevResource all{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx context = nullptr;
  DRIVER(cuDeviceGetDevResource, device, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount, &part, &parts, &all, nullptr,
         CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, wanted_sms());
  if (static_cast<int>(part.sm.smCount) != wanted_sms())
    throw std::runtime_error("WARPLIGHT_TEST_SMS: try " + std::to_string(part.sm.smCount));
  DRIVER(cuDevResourceGenerateDesc, &description, &part, 1U);
  DRIVER(cuGreenCtxCreate, &context, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
  return context;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
decltype(cudaStreamCreateWithFlags) __real_cudaStreamCreateWithFlags;
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;

cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (wanted_sms() == 0) return __real_cudaStreamCreateWithFlags(stream, flags);
  static CUgreenCtx context = small_context();
  DRIVER(cuGreenCtxStreamCreate, stream, context, CU_STREAM_NON_BLOCKING, 0);
  return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, which, device);
  if (status != cudaSuccess || wanted_sms() == 0) return status;
  int all = 1;
  __real_cudaDeviceGetAttribute(&all, cudaDevAttrMultiProcessorCount, device);
  if (which == cudaDevAttrMultiProcessorCount) *value = wanted_sms();
  if (which == cudaDevAttrMemoryClockRate) *value = *value / all * wanted_sms();
  return status;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
