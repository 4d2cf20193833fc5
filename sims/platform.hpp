#pragma once

// Every call that depends on the operating system or the processor.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace warplight::platform {

std::size_t free_memory_bytes();
/// What to say of a std::bad_alloc, which does not know how much was wanted.
std::string out_of_memory_text();
/// Not counting what the allocator holds but nobody uses.
std::size_t resident_memory_bytes();
/// Asks for large pages, in which a new block is much quicker to fill.
void prefer_large_pages(void* block, std::size_t bytes);

/// Treats denormal floats as zero on this thread while it lives.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  unsigned saved_ = 0;
};

/// Keeps the OpenGL libraries that are loaded now from ever being unloaded.
void pin_opengl_libraries();

/// Where the last state is kept between runs.
std::filesystem::path state_folder();

/// From here on, Ctrl-C and SIGTERM set a flag, and a closed pipe is an error like any other.
void catch_interrupts();
bool interrupted();

/// Replaces this process with a new run of the same program. Returns only on failure.
void restart_program(std::span<const std::string> arguments);

}  // namespace warplight::platform
