#include "fem/reduction/vega_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "fem/reduction/bytes.hpp"
#include "src/files.hpp"
#include "src/foreign_files.hpp"
#include "src/text.hpp"

namespace turnbuckle {
namespace {

namespace fs = std::filesystem;
using namespace detail::fem::reduction;

constexpr Index most_stored_size = 128;

[[noreturn]] void refuse(const fs::path& path, std::string problem) {
  throw Error(ErrorCode::invalid_file, path.string(), std::move(problem),
              "Copy it again as a binary file, or make the model again");
}

/// The header is judged against the file's length before the rest is read.
template <std::size_t Count>
std::pair<std::array<std::int32_t, Count>, std::uintmax_t> header_and_length(const fs::path& path) {
  std::error_code failure;
  const std::uintmax_t length = fs::file_size(path, failure);
  const std::string start = detail::start_of(path, 64);
  detail::refuse_stand_in(path, start);
  if (failure || (start.empty() && length > 0)) {
    throw Error(ErrorCode::file_access, path.string(),
                failure ? "cannot be read: " + failure.message() : "cannot be read",
                "Check the path and its permissions");
  }
  if (start.size() < 4 * Count)
    refuse(path, fmt::format("it has {} bytes, which is less than a header", length));
  std::array<std::int32_t, Count> header{};
  std::string_view bytes = start;
  take_bytes(bytes, header);
  return {header, length};
}

std::string read_whole(const fs::path& path, std::uintmax_t length) {
  std::string bytes = detail::read_bytes(path, most_file_bytes);
  if (bytes.size() != length) refuse(path, "it changed while it was read");
  return bytes;
}

void check_finite(const fs::path& path, std::span<const double> values) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    refuse(path, "it has a number that is not finite");
}

std::array<std::int32_t, 4> polynomial_header(Index size) {
  return {size, size, size * (size + 1) / 2, size * (size + 1) * (size + 2) / 6};
}

}  // namespace

CubicForces read_cubic_forces(const fs::path& path) {
  const auto [header, length] = header_and_length<4>(path);
  const Index size = header[0];
  if (size < 1 || size > 1000 || header != polynomial_header(size)) {
    refuse(path, fmt::format("its header, {} {} {} {}, is not that of a cubic polynomial", size,
                             header[1], header[2], header[3]));
  }
  const auto count = [&, terms = header](int degree) {
    return static_cast<std::size_t>(size) * terms[degree];
  };
  if (const std::size_t needed = 16 + 8 * (count(1) + count(2) + count(3)); length != needed) {
    refuse(path, fmt::format("it has {} bytes, and a polynomial of size {} takes {}", length, size,
                             needed));
  }
  if (size > most_stored_size) {
    throw Error(ErrorCode::limit_exceeded, path.string(),
                fmt::format("its size is {}, and the limit is {}", size, most_stored_size),
                "Make a smaller model");
  }
  const std::string whole = read_whole(path, length);
  std::string_view bytes = std::string_view(whole).substr(16);
  CubicForces forces{.size = size};
  int degree = 0;
  for (std::vector<double>* block : {&forces.linear, &forces.quadratic, &forces.cubic}) {
    block->resize(count(++degree));
    take_bytes(bytes, *block);
    check_finite(path, *block);
  }
  return forces;
}

DenseMatrix<double> read_vega_matrix(const fs::path& path) {
  const auto [header, length] = header_and_length<2>(path);
  const auto [rows, columns] = header;
  if (rows < 1 || columns < 1 || rows > max_dimension || columns > max_dimension)
    refuse(path, fmt::format("its header, {} x {}, is not that of a matrix", rows, columns));
  // Only the length tells the precision. The name settles a .U that was cut in half.
  const std::size_t count = static_cast<std::size_t>(rows) * columns;
  const std::string ending = detail::lower_case(path.extension().string());
  const bool is_single =
      ending == ".float" || (ending != ".u" && length == 8 + sizeof(float) * count);
  if (const std::size_t needed = 8 + (is_single ? 4 : 8) * count; length != needed) {
    refuse(path, fmt::format("it has {} bytes, and a matrix of {} x {} takes {}", length, rows,
                             columns, needed));
  }
  const std::string whole = read_whole(path, length);
  std::string_view bytes = std::string_view(whole).substr(8);
  DenseMatrix<double> matrix(rows, columns);
  if (is_single) {
    std::vector<float> values(count);
    take_bytes(bytes, values);
    std::ranges::copy(values, matrix.values().begin());
  } else {
    take_bytes(bytes, matrix.values());
  }
  check_finite(path, matrix.values());
  return matrix;
}

namespace detail::fem::reduction {

std::string polynomial_bytes(const CubicForces& forces) {
  std::string bytes(bytes_in(polynomial_header(forces.size)));
  for (const auto* block : {&forces.linear, &forces.quadratic, &forces.cubic})
    bytes += bytes_in(*block);
  return bytes;
}

template <class T>
std::string matrix_bytes(const DenseMatrix<double>& matrix) {
  std::string bytes(bytes_in(std::array<std::int32_t, 2>{matrix.rows(), matrix.columns()}));
  bytes += bytes_in(std::vector<T>(matrix.values().begin(), matrix.values().end()));
  return bytes;
}

template std::string matrix_bytes<float>(const DenseMatrix<double>&);
template std::string matrix_bytes<double>(const DenseMatrix<double>&);

}  // namespace detail::fem::reduction
}  // namespace turnbuckle
