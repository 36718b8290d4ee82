// Each of the library's writers, over an older file, with a full disk and with a kill.
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <map>

#include "tests/fem/support.hpp"
#include "tests/solvers/lattice.hpp"
#include "tests/support/starve.hpp"
#include "turnbuckle/fem/model_files.hpp"
#include "turnbuckle/fem/reduction.hpp"
#include "turnbuckle/formats/matrix_market.hpp"
#include "turnbuckle/scene/run.hpp"

namespace {
int renames_before_kill = -1;
std::string calls;
}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
extern "C" {
int __real_rename(const char*, const char*);
int __wrap_rename(const char* from, const char* to) {
  if (renames_before_kill-- == 0) raise(SIGKILL);
  if (calls.size() < calls.capacity()) calls += 'r';
  return __real_rename(from, to);
}
// Waiting for the disk would only slow the tests.
int __wrap_fsync(int /*descriptor*/) {
  if (calls.size() < calls.capacity()) calls += 's';
  return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace turnbuckle::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<fs::path, std::string>;
using Writer = std::function<void(const fs::path& folder)>;

enum class Fault { full_disk, kill_in_write, kill_at_rename };
enum class End { finished, refused, killed, other };

/// Writes in another process, which meets the fault after so many bytes of a file, or renames.
End write_with(Fault fault, int after, const Writer& write, const fs::path& folder) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit limit{static_cast<rlim_t>(after), static_cast<rlim_t>(after)};
    if (fault == Fault::kill_at_rename) renames_before_kill = after;
    if (fault != Fault::kill_at_rename) setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, fault == Fault::full_disk ? SIG_IGN : +[](int) { raise(SIGKILL); });
    try {
      write(folder);
    } catch (const Error& error) {
      _exit(static_cast<int>(error.remedy().ends_with("has room") ? End::refused : End::other));
    }
    _exit(static_cast<int>(End::finished));
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) return WTERMSIG(status) == SIGKILL ? End::killed : End::other;
  return static_cast<End>(WEXITSTATUS(status));
}

bool is_litter(const fs::path& path) {
  return path.extension() == ".partial" || path.extension() == ".staged" ||
         path.parent_path().extension() == ".partial";
}

Files files_in(const fs::path& folder, bool may_have_litter) {
  Files all;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    EXPECT_TRUE(may_have_litter || !is_litter(entry.path())) << entry.path();
    if (entry.is_regular_file() && !is_litter(entry.path()))
      all[entry.path().lexically_relative(folder)] = contents_of(entry.path());
  }
  return all;
}

using Check = std::function<void(const Files& left, const Files& old, const Files& fresh)>;

void whole_or_untouched(const Files& left, const Files& old, const Files& fresh) {
  EXPECT_TRUE(left == old || left == fresh);
}

/// Has each fault come later and later. After each, `read` and `check` look at what is left, and
/// writing must then work.
void disturb(const Writer& write_old, const Writer& write, const Writer& read,
             const Check& check = whole_or_untouched) {
  const Folder first, second;
  write_old(first.path());
  copy(first.path(), second.path(), fs::copy_options::recursive);
  write(second.path());
  const Files old = files_in(first.path(), false), fresh = files_in(second.path(), false);
  ASSERT_FALSE(old == fresh);
  for (const Fault fault : {Fault::full_disk, Fault::kill_in_write, Fault::kill_at_rename}) {
    for (int after = 0;; after += 1 + (fault == Fault::kill_at_rename ? 0 : after)) {
      SCOPED_TRACE(::testing::Message() << "fault " << static_cast<int>(fault) << " at " << after);
      const Folder folder;
      copy(first.path(), folder.path(), fs::copy_options::recursive);
      const End end = write_with(fault, after, write, folder.path());
      if (end == End::finished && after > 0) break;
      ASSERT_EQ(end, fault == Fault::full_disk ? End::refused : End::killed);
      read(folder.path());
      check(files_in(folder.path(), end == End::killed), old, fresh);
      write(folder.path());
    }
  }
}

RunOptions saving_to(const fs::path& folder) {
  return {.checkpoint = folder / "c", .tangent = folder / "t.mtx"};
}

void swing_until(double end, const RunOptions& options) {
  Scene scene = read_scene(example("scenes/pendulum.json"));
  scene.time.end = end;
  EXPECT_EQ(run_scene(scene, options).status, Status::ok);
}

TEST(DisturbedWriters, LeaveAMatrixWhole) {
  const auto read = [](const fs::path& folder) { read_matrix_market(folder / "a.mtx"); };
  const auto sparse = [](const fs::path& folder) {
    write_matrix_market(folder / "a.mtx", laplacian({9, 9, 9}));
  };
  const auto dense = [](const fs::path& folder) {
    write_matrix_market(folder / "a.mtx", DenseMatrix<double>(laplacian({4, 4, 4})));
  };
  disturb(sparse, dense, read);
  disturb(dense, sparse, read);
}

TEST(DisturbedWriters, WaitForTheDiskOnlyBeforeReplacingAFile) {
  const Folder folder;
  for (const char* expected : {"r", "sr"}) {
    calls.clear();
    write_matrix_market(folder.path() / "a.mtx", laplacian({2, 2, 2}));
    EXPECT_EQ(calls, expected);
  }
}

TEST(DisturbedWriters, LeaveACheckpointAndATangentWhole) {
  disturb([](const fs::path& folder) { swing_until(0.1, saving_to(folder)); },
          [](const fs::path& folder) { swing_until(0.2, saving_to(folder)); },
          [](const fs::path& folder) { swing_until(0.3, {.resume = folder / "c"}); },
          [](const Files& left, const Files& old, const Files& fresh) {
            for (const char* name : {"c", "t.mtx"})
              EXPECT_TRUE(left.at(name) == old.at(name) || left.at(name) == fresh.at(name));
          });
}

TEST(DisturbedWriters, LoseNoRowOrFrameOfARunThatIsResumed) {
  std::size_t frames = 0;
  disturb(
      [&](const fs::path& folder) {
        swing_until(0.1, {.directory = folder, .checkpoint = folder / "c", .record_every = 25});
        const Folder other;
        copy(folder, other.path());
        frames = write_vtk(other.path());
      },
      [](const fs::path& folder) {
        swing_until(0.5, {.directory = folder, .resume = folder / "c", .record_every = 25});
      },
      [&](const fs::path& folder) { EXPECT_GE(write_vtk(folder) + 1, frames); },
      [](const Files& left, const Files& old, const Files& fresh) {
        const std::string &rows = left.at("probes.csv"), &before = old.at("probes.csv");
        EXPECT_TRUE(fresh.at("probes.csv").starts_with(rows));
        // The row at the checkpoint's own time is written again.
        EXPECT_GT(rows.size(), before.rfind('\n', before.size() - 2));
      });
}

TEST(DisturbedWriters, NeverMixTheFramesOfTwoSeries) {
  disturb(
      [](const fs::path& folder) {
        swing_until(0.02, {.directory = folder, .record_every = 5, .vtk = true});
        swing_until(0.5, {.directory = folder, .record_every = 250});
      },
      [](const fs::path& folder) { write_vtk(folder); }, [](const fs::path&) {},
      [](const Files& left, const Files& old, const Files& fresh) {
        if (left.contains("series.pvd")) return whole_or_untouched(left, old, fresh);
        EXPECT_TRUE(std::ranges::includes(old, left) || std::ranges::includes(fresh, left));
      });
}

TEST(DisturbedWriters, ReplaceAllOfAReducedModelOrNone) {
  const FemBody body = cantilever(make_block({4, 2, 2}, {1, 0.2, 0.1}));
  const auto writer = [&](Index modes) -> Writer {
    ReducedModel model{make_basis(body, {.linear_modes = modes}).basis};
    model.polynomial = cubic_forces(body, model.basis);
    FemBody reduced = body;
    reduced.model = std::make_shared<ReducedModel>(model);
    return [reduced](const fs::path& folder) { write_model(folder / "m", reduced); };
  };
  const Writer small = writer(1), large = writer(2);
  disturb(small, large, [&](const fs::path& folder) { read_model(folder / "m", body); });
  // A writer also clears up after one that was killed.
  disturb(small, large, small);

  const Folder store, linked;
  small(store.path());
  for (const auto& entry : fs::directory_iterator(store.path()))
    create_symlink(entry.path(), linked.path() / entry.path().filename());
  large(linked.path());
  EXPECT_EQ(read_model(store.path() / "m", body).model.basis.columns(),
            make_basis(body, {.linear_modes = 2}).basis.columns());

  for_each_failure([&](const Starver& fails) {
    const Folder folder;
    small(folder.path());
    fails([&] { large(folder.path()); });
    EXPECT_TRUE(read_model(folder.path() / "m", body).warnings.empty());
    EXPECT_EQ(files_in(folder.path(), false).size(), 4);
  });
}

}  // namespace
}  // namespace turnbuckle::test
