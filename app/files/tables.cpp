#include "app/files/tables.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <iomanip>
#include <sstream>

namespace warplight {

std::string encode_npy(const Array& array) {
  static_assert(std::endian::native == std::endian::little);
  std::string shape;
  for (const std::size_t side : array.shape) shape += std::format("{}, ", side);
  // Magic, version 1.0, and a header length that puts the data at byte 128.
  std::string bytes("\x93NUMPY\x01\x00\x76\x00", 10);
  bytes += std::format(
      "{:117}\n",
      std::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", shape));
  return bytes.append(reinterpret_cast<const char*>(array.values.data()),
                      array.values.size() * sizeof(float));
}

std::string encode_csv(const Table& table) {
  std::ostringstream text;
  for (const std::vector<std::string>& row : table) {
    for (const std::string& cell : row) {
      if (cell.find_first_of(",\"\n") == std::string::npos) {
        text << cell;
      } else {
        text << std::quoted(cell, '"', '"');
      }
      text << (&cell == &row.back() ? '\n' : ',');
    }
  }
  return text.str();
}

std::string aligned_text(const Table& table) {
  const auto letters = [](const std::string& cell) {
    return static_cast<std::size_t>(
        std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; }));
  };
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], letters(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text.append(row[i]).append(i + 1 < row.size() ? widths[i] + 2 - letters(row[i]) : 0, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace warplight
