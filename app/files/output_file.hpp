#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warplight {

/// A file or folder that is written under a temporary name and takes its real one only when it
/// is whole. Whatever goes wrong, an existing file is untouched and nothing is left behind.
class OutputFile {
 public:
  enum class Kind : std::uint8_t { file, folder };

  /// Throws at once if it cannot be written there.
  explicit OutputFile(const std::filesystem::path& path, Kind kind = Kind::file);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  void commit();
  /// Writes all of a file, and commits it.
  void write(std::string_view bytes);
  /// For a process that is about to be replaced, which runs no destructors.
  static void remove_unfinished();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
};

/// `folder`/`stem``extension`, numbered if need be so as to be new.
std::filesystem::path unused_path(const std::filesystem::path& folder, const std::string& stem,
                                  std::string_view extension);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws InputError if the file is missing or larger than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

}  // namespace warplight
