#include "bindings/python/src/solver_arguments.hpp"

#include <string>

#include "turnbuckle/core/error.hpp"

namespace turnbuckle::python {
namespace {

[[noreturn]] void refuse(const char* name, nb::handle value, const std::string& remedy) {
  throw Error(ErrorCode::invalid_argument, name, std::string("it is ") + nb::repr(value).c_str(),
              remedy);
}

template <class Value>
using Choices = std::initializer_list<std::pair<const char*, Value>>;

template <class Value>
Value choose(const char* name, nb::handle word, Choices<Value> choices) {
  std::string names;
  for (const auto& [text, choice] : choices) {
    if (PyUnicode_Check(word.ptr()) && PyUnicode_CompareWithASCIIString(word.ptr(), text) == 0) {
      return choice;
    }
    names.append(names.empty() ? "\"" : ", \"").append(text).append("\"");
  }
  refuse(name, word, "Use one of " + names);
}

/// None stands for an option that was left out.
template <class Value>
void read(const nb::dict& given, const char* name, Value& value, Choices<Value> choices = {}) {
  if (!given.contains(name)) return;
  const nb::object item = given[name];
  if (item.is_none()) return;
  if constexpr (std::is_enum_v<Value>) {
    value = choose(name, item, choices);
  } else if (!nb::try_cast(item, value)) {
    refuse(name, item, std::is_integral_v<Value> ? "Give a count" : "Give a number");
  }
}

nb::tuple to_pair(Bandwidth band) { return nb::make_tuple(band.lower, band.upper); }

}  // namespace

SolverSettings::SolverSettings(Index rows, const nb::dict& given) : size(rows) {
  read(given, "triangle", part, {{"lower", Part::lower}, {"upper", Part::upper}});
  if (part != Part::whole) options.kind = MatrixKind::symmetric;
  read(given, "kind", options.kind,
       {{"general", MatrixKind::general},
        {"positive_definite", MatrixKind::positive_definite},
        {"symmetric", MatrixKind::symmetric}});
  read(given, "backend", options.backend,
       {{"auto", Backend::automatic},
        {"dense", Backend::dense},
        {"banded", Backend::banded},
        {"sparse", Backend::sparse},
        {"iterative", Backend::iterative}});
  read(given, "precision", options.precision,
       {{"full", Precision::full}, {"mixed", Precision::mixed}});
  read(given, "device", options.device, {{"cpu", Device::cpu}, {"cuda", Device::cuda}});
  read(given, "threads", options.threads);
  read(given, "pivot_tolerance", options.pivot_tolerance);
  read(given, "memory_limit", options.memory_limit);
  read(given, "tolerance", options.iterative.tolerance);
  read(given, "max_iterations", options.iterative.max_iterations);
  read(given, "fill", options.iterative.fill);
}

BorrowedMatrix::BorrowedMatrix(const nb::tuple& matrix)
    : layout_(choose<Layout>("format", matrix[0],
                             {{"csc", Layout::csc}, {"csr", Layout::csr}, {"coo", Layout::coo}})),
      rows_(matrix[1]),
      columns_(matrix[2]),
      values_(matrix[3]) {}

IndexSpan BorrowedMatrix::indices(const Buffer& buffer) {
  if (buffer.holds<std::int32_t>()) return buffer.span<const std::int32_t>();
  return buffer.span<const std::int64_t>();
}

nb::dict to_dict(const Analysis& analysis) {
  nb::dict blocks;
  for (const auto& [size, count] : analysis.blocks) blocks[nb::int_(size)] = count;
  nb::dict found;
  found["backend"] = to_text(to_string(analysis.backend));
  found["reason"] = to_text(analysis.reason);
  found["instruction_set"] = to_text(to_string(analysis.instruction_set));
  found["device"] = to_text(analysis.device);
  found["triplets"] = analysis.triplets;
  found["entries"] = analysis.entries;
  found["bandwidth"] = to_pair(analysis.bandwidth);
  found["ordered_bandwidth"] = to_pair(analysis.ordered_bandwidth);
  found["blocks"] = blocks;
  found["supernodes"] = analysis.supernodes;
  found["factor_values"] = analysis.factor_values;
  found["bytes"] = analysis.bytes;
  return found;
}

}  // namespace turnbuckle::python
