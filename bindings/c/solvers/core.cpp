#include "bindings/c/guard.hpp"
#include "turnbuckle/core/version.hpp"

// The library's names are whole string literals, so they end in a zero.

const char* tb_version() {
  return turnbuckle::version().data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

const char* tb_status_name(tb_status status) {
  switch (status) {
    case TB_INVALID_ARGUMENT:
      return "invalid argument";
    case TB_INVALID_FILE:
      return "invalid file";
    case TB_FILE_ACCESS:
      return "file access";
    case TB_LIMIT_EXCEEDED:
      return "limit exceeded";
    case TB_UNSUPPORTED:
      return "unsupported";
    case TB_DEVICE_ERROR:
      return "device error";
    case TB_OUT_OF_MEMORY:
      return "out of memory";
    case TB_INTERNAL_ERROR:
      return "internal error";
    default:
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
      return to_string(static_cast<turnbuckle::Status>(status)).data();
  }
}
