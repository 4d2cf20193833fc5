#include "tests/rigs/program.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <iostream>
#include <random>

namespace warplight::testing {

Scratch::Scratch()
    : path_(std::filesystem::temp_directory_path() /
            std::format("warplight test {:08x}", std::random_device()())) {
  create_directory(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(*this / name, std::ios::binary) << bytes;
  return *this / name;
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

int run_in_scratch(const std::function<int()>& program) {
  try {
    const Scratch folder;
    std::filesystem::current_path(folder / "");
    return program();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

Graphics graphics_for_rig() {
  // Interop is not made for a part of a GPU; see small_gpu.cpp.
  return {{}, std::getenv("WARPLIGHT_TEST_SMS") != nullptr, Graphics::Context::headless};
}

}  // namespace warplight::testing
