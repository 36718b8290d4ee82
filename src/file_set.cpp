#include "src/file_set.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <utility>
#include <vector>

#include "src/files.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {

namespace fs = std::filesystem;

FileSet::FileSet(fs::path folder)
    : folder_(std::move(folder)), place_(folder_ / fmt::format(".{}.partial", getpid())) {
  make_folder(folder_);
  make_folder(place_);
}

FileSet::~FileSet() {
  std::error_code ignored;
  try {
    remove_all(place_, ignored);
  } catch (const std::bad_alloc&) {
    return;  // What is left does no harm.
  }
}

void FileSet::replace(std::span<const fs::path> old, std::span<const fs::path> fresh) const {
  struct Move {
    fs::path from, to;
  };
  std::vector<Move> moves;
  std::error_code ignored;
  for (const fs::path& name : old) {
    if (is_regular_file(folder_ / name, ignored))
      moves.push_back({folder_ / name, place_ / fmt::format("old.{}", moves.size())});
  }
  const std::size_t outgoing = moves.size();
  for (const fs::path& name : fresh) moves.push_back({place_ / name.filename(), folder_ / name});
  for (std::size_t done = 0; done < moves.size(); ++done) {
    if (std::rename(moves[done].from.c_str(), moves[done].to.c_str()) == 0) continue;
    const int cause = errno;
    for (std::size_t k = done; k-- > 0;) std::rename(moves[k].to.c_str(), moves[k].from.c_str());
    throw Error(ErrorCode::file_access,
                (done < outgoing ? moves[done].from : moves[done].to).string(),
                "cannot be replaced: " + std::generic_category().message(cause),
                "Move it, or choose another folder");
  }
}

}  // namespace turnbuckle::detail
