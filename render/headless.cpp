#include "render/headless.hpp"

#include <glad/glad.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <vector>

namespace warplight::gl {
namespace {

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

std::vector<EGLDeviceEXT> list_devices(int cuda_index) {
  const auto query_devices = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto query_attribute = extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  if (query_devices == nullptr || query_attribute == nullptr) return {};
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  query_devices(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
    EGLAttrib index = -1;
    return cuda_index >= 0 && query_attribute(device, EGL_CUDA_DEVICE_NV, &index) == EGL_TRUE &&
           index == cuda_index;
  });
  return devices;
}

}  // namespace

HeadlessContext::HeadlessContext(int cuda_index) {
  for (EGLDeviceEXT device : list_devices(cuda_index)) {
    if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
  }
  throw std::runtime_error(
      "no OpenGL 3.3 context could be made through EGL. Install the GPU's driver, or Mesa "
      "(libegl-mesa0 and libgl1-mesa-dri on Debian). `bench` needs no OpenGL.");
}

bool HeadlessContext::open(void* display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  constexpr std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                         3,
                                         EGL_CONTEXT_MINOR_VERSION,
                                         3,
                                         EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                         EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                         EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
  display_ = display;
  if (context_ != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE &&
      gladLoadGLLoader(extension<void*>) != 0) {
    return true;
  }
  eglTerminate(display);
  return false;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace warplight::gl
