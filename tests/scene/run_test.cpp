#include "tests/scene/support.hpp"

namespace turnbuckle::test {
namespace {

/// Free fall, which every step size follows exactly.
Scene fall(const TimeSettings& time) {
  return {{.gravity = {0, 0, -2}, .bodies = {{.mass = 1}}}, time, {{"p", 0, {}}}};
}

TEST(RunScene, RowsFallAtTheirOwnTimesWhateverTheStep) {
  for (const double step : {0.001, 0.03, 0.1, 0.37, 5.0}) {
    const Table table = run_to_table(fall({step, 1.05, 0.1}));
    ASSERT_EQ(table.size(), 12) << step;
    for (std::size_t k = 0; k < table.size(); ++k) {
      const double time = k < 11 ? 0.1 * static_cast<double>(k) : 1.05;
      EXPECT_THAT(table[k],
                  Pointwise(DoubleNear(1e-9), std::vector<double>{time, 0, 0, -time * time, 0}))
          << step;
    }
  }
  EXPECT_EQ(run_to_table(fall({0.1, 0.3, 0})).size(), 4);
  EXPECT_EQ(run_to_table(fall({0.1, 0, 0.1})).size(), 1);
}

TEST(RunScene, GivesItsRowsWithoutAFolder) {
  std::vector<std::string> names;
  int rows = 0;
  const RunSummary summary =
      run_scene(fall({0.03, 1, 0.1}),
                {.on_columns = [&](const std::vector<std::string>& given) { names = given; },
                 .on_row =
                     [&](double time, std::span<const double> values) {
                       EXPECT_NEAR(time, 0.1 * rows++, 1e-12);
                       EXPECT_NEAR(values[2], -time * time, 1e-9);
                     }});
  EXPECT_EQ(summary.status, Status::ok);
  EXPECT_EQ(names, (std::vector<std::string>{"p.x", "p.y", "p.z", "energy"}));
  EXPECT_EQ(rows, 11);
}

TEST(ParseScene, NamesTheKeyAndIfAskedTheLine) {
  const auto place = [](const std::string& name) -> std::string {
    try {
      parse_scene("{\"version\": 1, \"bodies\": [],\n\"time\": {\"step\": 0, \"end\": 1}}", name);
    } catch (const Error& error) {
      return error.place();
    }
    return "";
  };
  EXPECT_EQ(place(""), "time.step");
  EXPECT_EQ(place("typed"), "typed:2: time.step");
}

TEST(RunScene, ControlledStepsLandOnTheRows) {
  const Table table = run_to_table(fall({0.07, 1.05, 0.1, {}, 1e-6}));
  ASSERT_EQ(table.size(), 12);
  EXPECT_EQ(table.back()[0], 1.05);
  for (const auto& row : table) EXPECT_NEAR(row[3], -row[0] * row[0], 1e-9);

  const Folder folder;
  const RunSummary summary = run_scene(fall({1e9, 1.05, 0, {}, 1e-6}), {folder.path()});
  EXPECT_EQ(summary.time, 1.05);
  EXPECT_EQ(table_of(folder.path() / "probes.csv").size(), summary.steps + 1);
}

TEST(RunScene, AResumedRunEndsWithTheSameBytes) {
  Scene scene = read_scene(example("scenes/crane.json"));
  for (const TimeSettings& time : {TimeSettings{1e-3, 1.5, 0.01},
                                   {7e-4, 1.5, 0.01, Scheme::generalized_alpha},
                                   {1e-3, 1.5, 0, Scheme::conserving},
                                   {1e-2, 1.5, 0.1, Scheme::runge_kutta, 1e-8},
                                   {1e-2, 1.5, 0, {}, 1e-7}}) {
    scene.time = time;
    const Folder folder;
    const auto whole = folder.path() / "whole";
    const auto parts = folder.path() / "parts";
    ASSERT_EQ(run_scene(scene, {whole, {}, {}, whole / "state"}).status, Status::ok);
    const auto early = [](double now) { return now < 1.2345; };
    const RunSummary first = run_scene(scene, {parts, {}, early, parts / "state"});
    const RunSummary second = run_scene(scene, {parts, {}, {}, parts / "state", parts / "state"});
    EXPECT_NEAR(second.start_time, first.time, 1e-12);
    EXPECT_GT(second.steps, 0);
    EXPECT_TRUE(contents_of(parts / "state") == contents_of(whole / "state")) << time.step;
    EXPECT_TRUE(contents_of(parts / "probes.csv") == contents_of(whole / "probes.csv"))
        << time.step;
  }
}

TEST(RunScene, MayResumeWithAnotherStep) {
  const Folder folder;
  const auto state = folder.path() / "state";
  EXPECT_EQ(run_scene(fall({0.05, 0.35, 0.1}), {.checkpoint = state}).steps, 7);
  EXPECT_EQ(run_scene(fall({0.03, 1, 0.1}), {.directory = folder.path(), .resume = state}).steps,
            22);
  const Table table = table_of(folder.path() / "probes.csv");
  ASSERT_EQ(table.size(), 7);
  for (const auto& row : table) EXPECT_NEAR(row[3], -row[0] * row[0], 1e-9);
  EXPECT_THAT(error_of([&] { return run_scene(fall({0.05, 0.2, 0}), {.resume = state}); }),
              HasSubstr("state: it was saved at t = 0.35 s, after the end"));
}

TEST(RunScene, ProbeNamesStayText) {
  Scene scene = fall({0.1, 0, 0});
  scene.probes = {{"=1+1", 0, {}}, {"a,\"b", ground, {1, 2, 3}}};
  const Folder folder;
  EXPECT_EQ(run_scene(scene, {folder.path() / "new" / "er"}).steps, 0);
  EXPECT_EQ(contents_of(folder.path() / "new/er/probes.csv"),
            "time,'=1+1.x,'=1+1.y,'=1+1.z,\"a,\"\"b.x\",\"a,\"\"b.y\",\"a,\"\"b.z\",energy\n0,0,0,"
            "0,1,2,3,0\n");
}

TEST(RunScene, AStoppedRunKeepsItsRows) {
  const Folder folder;
  const RunSummary summary =
      run_scene(fall({0.25, 10, 0.25}), {folder.path(), {}, [](double time) { return time < 1; }});
  EXPECT_EQ(summary.steps, 4);
  EXPECT_EQ(table_of(folder.path() / "probes.csv").size(), 5);
  EXPECT_GT(summary.step_us.median, 0);
  EXPECT_LE(summary.step_us.median, summary.step_us.p999);
  EXPECT_LE(summary.step_us.p999, summary.step_us.max);
}

}  // namespace
}  // namespace turnbuckle::test
