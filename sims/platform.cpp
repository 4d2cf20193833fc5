#include "sims/platform.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>
#include <vector>

#include "sims/text.hpp"

namespace warplight::platform {
namespace {

std::atomic<std::time_t> interrupted_at = 0;

std::size_t kibibytes_in(const char* file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size()));
  }
  return 0;
}

}  // namespace

std::size_t free_memory_bytes() { return kibibytes_in("/proc/meminfo", "MemAvailable:") * 1024; }
std::string out_of_memory_text() {
  return "out of memory: " + bytes_text(free_memory_bytes()) + " are free";
}
std::size_t resident_memory_bytes() {
  malloc_trim(0);
  return kibibytes_in("/proc/self/status", "VmRSS:") * 1024;
}

void prefer_large_pages(void* block, std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, block, bytes) != nullptr)
    madvise(block, bytes / page * page, MADV_HUGEPAGE);
}

#ifdef __x86_64__
FlushDenormals::FlushDenormals() : saved_(_mm_getcsr()) {
  constexpr unsigned flush_results_and_inputs = 0x8040;
  _mm_setcsr(saved_ | flush_results_and_inputs);
}
FlushDenormals::~FlushDenormals() { _mm_setcsr(saved_); }
#else
FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;
#endif

void pin_opengl_libraries() {
  for (const char* name : {"libGL.so.1", "libOpenGL.so.0", "libGLX.so.0"})
    dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

std::filesystem::path state_folder() {
  const char* const state = std::getenv("XDG_STATE_HOME");
  const char* const home = std::getenv("HOME");
  if (state != nullptr && *state != '\0') return std::filesystem::path(state) / "warplight";
  return std::filesystem::path(home != nullptr ? home : ".") / ".local/state/warplight";
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      // One Ctrl-C may arrive twice; a later one means that the user has lost patience.
      std::time_t first = 0;
      const std::time_t now = std::time(nullptr);
      if (!interrupted_at.compare_exchange_strong(first, now) && now - first >= 2)
        _exit(128 + caught);
    });
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return interrupted_at != 0; }

void restart_program(std::span<const std::string> arguments) {
  std::error_code unknown;
  std::string program = std::filesystem::read_symlink("/proc/self/exe", unknown).string();
  std::vector<char*> pointers{program.data()};
  for (const std::string& argument : arguments) {
    pointers.push_back(const_cast<char*>(argument.c_str()));
  }
  pointers.push_back(nullptr);
  // The driver's files stay open across exec otherwise, and with them the dead context's memory.
  closefrom(STDERR_FILENO + 1);
  execv(program.c_str(), pointers.data());
}

}  // namespace warplight::platform
