#include "bindings/python/src/binding.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::python {
namespace {

const char* class_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return "ArgumentError";
    case ErrorCode::invalid_file:
      return "FileFormatError";
    case ErrorCode::file_access:
      return "FileAccessError";
    case ErrorCode::limit_exceeded:
      return "LimitError";
    case ErrorCode::unsupported:
      return "UnsupportedError";
    case ErrorCode::device:
      return "DeviceError";
  }
  return "Error";
}

template <class... Texts>
void set_error(const char* name, const Texts&... texts) {
  const nb::object type = nb::module_::import_("turnbuckle._errors").attr(name);
  PyErr_SetObject(type.ptr(), type(to_text(texts)...).ptr());
}

}  // namespace

nb::str to_text(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

void raise_numerical(Status status, std::string_view place, std::string_view problem,
                     std::string_view remedy) {
  set_error("NumericalError", place, problem, remedy, to_string(status));
  throw nb::python_error();
}

void bind_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      set_error(class_name(error.code()), error.place(), error.problem(), error.remedy());
    }
  });
}

}  // namespace turnbuckle::python
