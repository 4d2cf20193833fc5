#include "app/files/output_file.hpp"

#include <cerrno>
#include <format>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "sims/errors.hpp"
#include "sims/text.hpp"

namespace warplight {

namespace fs = std::filesystem;

namespace {

std::mutex unfinished_mutex;
std::set<fs::path> unfinished;

std::string last_error() { return std::generic_category().message(errno); }

std::string cannot_write(const fs::path& path, std::string_view why) {
  return std::format("cannot write {}: {}", path.string(), why);
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, Kind kind) {
  std::error_code error;
  // Following a link means that the file it names is replaced, not the link.
  path_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!path_.has_filename()) path_ = path_.parent_path();
  if (error || !fs::is_directory(path_.parent_path(), error)) {
    throw InputError(
        cannot_write(path, std::format("there is no folder {}", path.parent_path().string())));
  }
  if (fs::exists(path_, error)) {
    if (kind == Kind::file && !fs::is_regular_file(path_))
      throw InputError(cannot_write(path, "it is not a plain file"));
    if (kind == Kind::folder && !(fs::is_directory(path_) && fs::is_empty(path_))) {
      throw InputError(cannot_write(path, "it exists and is not an empty folder"));
    }
  }
  temporary_ = path_.parent_path() / std::format(".warplight-{:08x}.part", std::random_device()());
  const bool made = kind == Kind::folder ? fs::create_directory(temporary_, error)
                                         : std::ofstream(temporary_).good();
  if (!made) throw std::runtime_error(cannot_write(path, last_error()));
  const std::lock_guard lock(unfinished_mutex);
  unfinished.insert(temporary_);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove_all(temporary_, ignored);
  const std::lock_guard lock(unfinished_mutex);
  unfinished.erase(temporary_);
}

void OutputFile::remove_unfinished() {
  std::error_code ignored;
  const std::lock_guard lock(unfinished_mutex);
  for (const fs::path& path : unfinished) fs::remove_all(path, ignored);
}

void OutputFile::commit() {
  std::error_code error;
  fs::rename(temporary_, path_, error);
  if (error) throw std::runtime_error(cannot_write(path_, error.message()));
}

void OutputFile::write(std::string_view bytes) {
  std::ofstream stream(temporary_, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) throw std::runtime_error(cannot_write(path_, last_error()));
  commit();
}

fs::path unused_path(const fs::path& folder, const std::string& stem, std::string_view extension) {
  // A name that was handed out may still be being written.
  static std::set<fs::path> promised;
  for (int number = 1;; ++number) {
    const fs::path path = folder / std::format("{}-{:03}{}", stem, number, extension);
    if (!fs::exists(fs::symlink_status(path)) && promised.insert(path).second) return path;
  }
}

std::string extension_of(const fs::path& path) { return lowered(path.extension().string()); }

std::string read_file(const fs::path& path, std::size_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(std::format("cannot read {}: {}", path.string(), error.message()));
  if (size > most_bytes) {
    throw InputError(std::format("{} is {}; the limit is {}", path.string(), bytes_text(size),
                                 bytes_text(most_bytes)));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(std::format("cannot read {}: {}", path.string(), last_error()));
  }
  return bytes;
}

}  // namespace warplight
