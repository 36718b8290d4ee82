#pragma once

#include <bit>
#include <filesystem>

#include "formats/mesh/source.hpp"

namespace turnbuckle::detail {

/// Walks Gmsh's and VTK's files, which have words as text, and numbers as text or as bytes.
class Scanner : public MeshSource {
 public:
  explicit Scanner(const std::filesystem::path& path);

  /// From here on, integer() and real() read bytes.
  void set_binary(std::endian order);
  bool is_binary() const override { return is_binary_; }

  /// Empty at the end of the file, or of a row.
  std::string_view word();
  /// The next word in lower case, which stays unread.
  std::string peek();
  /// From the next word to the end of its line, which stays unread.
  std::string_view peek_line() const;
  void expect(std::string_view keyword);
  /// Reads the rest of this line and its end.
  std::string_view line();
  bool at_end() const { return at_ == bytes_.size(); }
  /// Moves to just after the next place where this stands, in any letter case.
  void skip_past(std::string_view keyword);

  /// Bytes start on the line after the words that announce them.
  void start_numbers();
  /// In text, the numbers between these two must fill one line.
  void start_row();
  void end_row();

  /// `width` is its count of bytes in a binary file.
  std::int64_t integer(std::size_t width, bool is_signed = true);
  double real(std::size_t width);
  void skip_numbers(std::uint64_t count, std::size_t width);

 private:
  std::string place() const override;
  [[noreturn]] void fail_short() const;
  void skip_blanks();
  std::string_view number_word();
  std::uint64_t bits(std::size_t width);

  std::string file_;
  std::string bytes_;
  std::size_t at_ = 0;
  std::size_t last_ = 0;  ///< Where the item last read starts.
  bool is_binary_ = false;
  bool in_row_ = false;
  std::endian order_ = std::endian::big;
};

}  // namespace turnbuckle::detail
