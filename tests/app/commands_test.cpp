#include <nlohmann/json.hpp>

#include <format>

#include "app/files/scene_file.hpp"
#include "app/source_text.hpp"
#include "sims/text.hpp"
#include "tests/support/support.hpp"

namespace warplight::testing {
namespace {

using nlohmann::json;

ON_EACH_DEVICE(Commands);

json json_of(std::string_view words) {
  const Outcome outcome = run(words);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out);
}

TEST(CommandLine, ListsWhatScriptsRelyOn) {
  const json list = json_of("list --json");
  for (const json& sim : list.at("sims")) {
    EXPECT_EQ(sim.at("kernels").at(0).at("name"), "naive");
    EXPECT_TRUE(sim.at("kernels").at(0).at("runs_on_cpu"));
    EXPECT_EQ(sim.at("params").at(0).at("key"), "preset");
  }
  EXPECT_EQ(list.at("lessons").size(), 12U);
  const std::vector<std::string> scenes = list.at("scenes");
  for (const std::string& name : scenes) EXPECT_EQ(std::ranges::count(scenes, name), 1) << name;
}

TEST(CommandLine, RefusesBadInputWithStatusTwoAndTheCause) {
  for (const auto& [words, cause] : {std::pair("bench --sim fractl", "did you mean 'fractal'?"),
                                     {"bench --kernel fast", "naive, grid_stride"},
                                     {"bench --block 64x64", "4,096 threads"},
                                     {"bench --block 0", "--block"},
                                     {"bench --size 99999x1", "16,384"},
                                     {"bench --set iterations=1e9", "1 to 1000000"},
                                     {"bench --set width=0,5", "decimal point"},
                                     {"bench --set nothing=1", "Choose from"},
                                     {"bench --set width", "KEY=VALUE"},
                                     {"bench --blok 8", "did you mean '--block'?"},
                                     {"bench --device gpu", "auto, cpu, cuda"},
                                     {"bench nowhere", "unknown scene"},
                                     {"bench nowhere.toml", "cannot read"},
                                     {"bench --sim nbody --set bodies=1e10", "out of range"},
                                     {"shot", "--output"},
                                     {"shot -o x.jpg", ".png"},
                                     {"shot -o no/such/x.png", "no folder"},
                                     {"shot -o x.png --frames -1", "frames"},
                                     {"explain --gpu h900 --block 8", "t4, rtx3060"},
                                     {"teach 13", "unknown lesson"},
                                     {"record -o x.avi", ".mp4"}}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_TRUE(contains(outcome.err, cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(CommandLine, NeverFallsBackWhenCudaIsAskedFor) {
  const Outcome outcome = run("bench --device cuda:63");
  EXPECT_NE(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
}

TEST(CommandLine, ExplainsOccupancyWithoutAGpu) {
  if (!WARPLIGHT_CUDA) GTEST_SKIP() << "needs the CUDA toolkit's header";
  const json answer = json_of("explain --gpu h100 --block 16x16 --regs 40 --smem 0 --json");
  EXPECT_EQ(answer.at("blocks_per_sm"), 6);
  EXPECT_EQ(answer.at("occupancy"), 0.75);
  EXPECT_EQ(answer.at("limiters"), json::array({"registers"}));
  EXPECT_EQ(run("explain --gpu t4 --block 1024 --regs 200").status, 2);
}

TEST_P(Commands, DoctorNamesTheDeviceAndThePath) {
  const json report = json_of(std::format("doctor --json --device {}", GetParam()));
  EXPECT_EQ(report.at("device"), device().info().name);
  EXPECT_EQ(report.at("display_path") == "cpu", !on_gpu());
  EXPECT_GT(report.at("bandwidth"), 1e8);
}

TEST_P(Commands, BenchVerifiesAndFailsOnAWrongResult) {
  const std::string command = std::format("bench --json --device {} --size 100x60 ", GetParam());
  const json right = json_of(command);
  EXPECT_TRUE(right.at("verified"));
  EXPECT_GT(right.at("median_ms"), 0);
  EXPECT_EQ(json_of(command + "--kernel all").size(), 4U);
  for (const char* wrong : {"--kernel swapped", "--grid 1"}) {
    const Outcome outcome = run(command + wrong);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_FALSE(json::parse(outcome.out).at("verified"));
  }
}

TEST_P(Commands, ShotIsUprightAndUnshearedAtAnyWidth) {
  const Scratch folder;
  for (const std::size_t width : {1, 37, 130}) {
    ASSERT_EQ(run(std::format("shot --device {} --size {}x21 --frames 1 --set im=0.9 --set re=-0.1 "
                              "--set width={} --set palette=paper",
                              GetParam(), width, 0.04 * static_cast<double>(width)),
                  {"-o", folder / "a.png", "--data", folder / "a.npy"})
                  .status,
              0);
    const gl::Image image = image_in(folder / "a.png");
    const std::string npy = bytes_of(folder / "a.npy");
    ASSERT_EQ(npy.size(), 128 + 4 * width * 21);
    EXPECT_TRUE(contains(npy.substr(0, 128), std::format("'shape': (21, {}, )", width)));
    std::vector<float> values(width * 21);
    std::memcpy(values.data(), &npy[128], 4 * values.size());
    EXPECT_EQ(values.at(width * 20 + width / 2), -1) << "the set lies at the bottom";
    for (std::size_t i = 0; i < values.size(); ++i)
      ASSERT_EQ(image.rgb.at(3 * i + 2) == 10, values[i] == -1) << i;
  }
}

TEST_P(Commands, EveryPngGivesItsOwnPictureBackOnEitherPath) {
  const Scratch folder;
  const std::string file = folder.write("scene.toml", sample_file("v1/scene.toml"));
  for (const std::string& scene :
       std::vector<std::string>{"dendrite", "studio", "collision", "ripple", file}) {
    const std::string command = std::format("shot --device {}", GetParam());
    ASSERT_EQ(run(command + " --size 96x54 --frames 4", {scene, "-o", folder / "first.png"}).status,
              0)
        << scene;
    ASSERT_EQ(
        run(command + " --no-interop", {folder / "first.png", "-o", folder / "again.png"}).status,
        0)
        << scene;
    const gl::Image first = image_in(folder / "first.png");
    EXPECT_EQ(first.rgb, image_in(folder / "again.png").rgb) << scene;
    EXPECT_GT(std::ranges::max(first.rgb) - std::ranges::min(first.rgb), 60) << scene;

    const Scene saved = load_scene(folder / "first.png");
    if (!fits_command_line(saved)) continue;
    ASSERT_EQ(run(command_line_for(saved, "").substr(10),
                  {"--device", GetParam(), "-o", folder / "copied.png"})
                  .status,
              0);
    EXPECT_EQ(first.rgb, image_in(folder / "copied.png").rgb) << scene;
  }
}

TEST_P(Commands, DrawsEveryOverlayAndChart) {
  const Scratch folder;
  const auto shot = [&](const std::string& flags) {
    const Outcome outcome =
        run(std::format("shot --device {} {}", GetParam(), flags), {"-o", folder / "a.png"});
    EXPECT_EQ(outcome.status, 0) << flags << outcome.err;
    return image_in(folder / "a.png").rgb;
  };
  for (const SimulationType& sim : catalogue()) {
    const std::string scene = std::format("--sim {} --size 120x80 --frames 2 --overlay ", sim.name);
    const std::vector<std::uint8_t> plain = shot(scene + "none");
    for (const std::string_view overlay : std::span(overlay_names).subspan(1))
      EXPECT_NE(shot(scene + std::string(overlay)), plain) << sim.name << overlay;
  }
  for (const char* chart : {"timings", "sweep", "ladder", "occupancy", "timeline"}) {
    EXPECT_EQ(
        shot(std::format("ripple --size 400x300 --frames 8 --light --chart {}", chart)).front(),
        255)
        << chart;
  }
}

TEST_P(Commands, HatchesWhatASmallGridMisses) {
  const Scratch folder;
  ASSERT_EQ(
      run(std::format("shot ripple --device {} --size 64x32 --block 16x16 --grid 2x2", GetParam()),
          {"-o", folder / "a.png"})
          .status,
      0);
  const gl::Image image = image_in(folder / "a.png");
  const auto red_at = [&](std::size_t x) { return image.rgb.at(3 * x); };
  EXPECT_EQ(std::tuple(red_at(32), red_at(40), red_at(48), red_at(56)), std::tuple(96, 24, 96, 24));
}

TEST_P(Commands, RecordsClipsAndSweeps) {
  const Scratch folder;
  const std::string scene = std::format(" ripple --device {} --size 65x33", GetParam());
  ASSERT_EQ(run("record --frames 3 --replay" + scene, {"-o", folder / "clip"}).status, 0);
  EXPECT_NE(image_in(folder / "clip/frame-000001.png").rgb,
            image_in(folder / "clip/frame-000003.png").rgb);
  EXPECT_EQ(run("record --frames 3" + scene, {"-o", folder / "clip"}).status, 2)
      << "earlier frames are never overwritten";

  ASSERT_EQ(run("sweep" + scene, {"-o", folder / "sweep.csv"}).status, 0);
  EXPECT_TRUE(contains(bytes_of(folder / "sweep.csv"), ",fastest\n"));
  EXPECT_TRUE(contains(bytes_of(folder / "sweep.csv"), "\"Threads per block: 64×64 = 4,096"));

  const Outcome video = run("record --frames 5" + scene, {"-o", folder / "-a; b.mp4"});
  if (contains(video.err, "need ffmpeg")) GTEST_SKIP() << video.err;
  EXPECT_EQ(bytes_of(folder / "-a; b.mp4").substr(4, 4), "ftyp");
  ASSERT_EQ(run("record --frames 5" + scene, {"-o", folder / "a.gif"}).status, 0);
  EXPECT_EQ(bytes_of(folder / "a.gif").substr(0, 3), "GIF");
}

TEST(SourcePanel, MarksOnlyNewCode) {
  const std::vector<std::string_view> before{"load();", "work();", "store();"};
  const std::vector<std::string_view> after{"// new words", "  load();", "wait();",
                                            "work();",      "store();",  "load();"};
  EXPECT_EQ(changed_lines(before, after), (std::vector{false, false, true, false, false, true}));
  EXPECT_EQ(highlight("if (threadIdx.x) // for").at(2).token, Token::cuda);
  EXPECT_EQ(highlight("if (threadIdx.x) // for").back().text, "// for");
}

}  // namespace
}  // namespace warplight::testing
