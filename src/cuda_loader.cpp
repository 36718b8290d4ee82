#include "src/cuda_loader.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "src/device_memory.hpp"
#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/version.hpp"

namespace turnbuckle::detail {
namespace {

constexpr const char* library_name = "libturnbuckle_cuda.so";

std::string find_library() {
  // A set-user-ID program must not load what its caller names.
  const char* chosen = secure_getenv("TURNBUCKLE_CUDA_LIBRARY");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  // Beside the shared library or the Python module that holds this, or else in the program's lib/.
  std::error_code ignored;
  const auto program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  std::filesystem::path holder;
  // A program's own name there is whatever its caller chose.
  if (Dl_info info; dladdr(library_name, &info) != 0 && getauxval(AT_SECURE) == 0)
    holder = info.dli_fname;
  for (const auto& folder : {holder.parent_path(), program.parent_path().parent_path() / "lib"}) {
    if (folder.is_absolute() && exists(folder / library_name, ignored))
      return folder / library_name;
  }
  return library_name;
}

[[noreturn]] void refuse_release() {
  throw Error(ErrorCode::device, find_library(), "no GPU can be used: it is of another release",
              "Use the one that was built with this library");
}

void* open_library() {
  void* library = dlopen(find_library().c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread.
    const std::string reason = dlerror();
    throw Error(ErrorCode::device, "CUDA", "no GPU can be used: " + reason,
                std::string("Build with the CUDA toolkit, and put ") + library_name +
                    " and CUDA's libraries on the library path, or use the CPU");
  }
  // Kernels cross into it as structs, whose layout only one release agrees on.
  const auto release =
      reinterpret_cast<const char* (*)()>(dlsym(library, "turnbuckle_cuda_release"));
  if (release == nullptr || release() != version()) refuse_release();
  return library;
}

}  // namespace

void* cuda_entry(const char* name) {
  static void* const library = open_library();
  void* entry = dlsym(library, name);
  if (entry == nullptr) refuse_release();
  return entry;
}

DeviceMemory& cuda_memory() {
  static DeviceMemory& memory =
      *reinterpret_cast<DeviceMemory* (*)()>(cuda_entry("turnbuckle_cuda_memory"))();
  return memory;
}

}  // namespace turnbuckle::detail
