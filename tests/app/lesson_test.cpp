#include <format>

#include "app/frame_loop.hpp"
#include "tests/support/support.hpp"

namespace warplight::testing {
namespace {

TEST(Answer, StaysTrueWhenTheMeasurementComesOutTheOtherWay) {
  const LessonStep step{.answer = "b is {b vs a} a",
                        .because = "as usual",
                        .otherwise = "not today",
                        .expect = {"b < a"}};
  const std::vector<std::string> names{"a", "b"};
  const DeviceInfo device;
  const auto says = [&](double b_ms) {
    const Scene scene = scene_of("sim=ripple kernel=naive");
    const std::vector<Trial> trials{{"A", scene, "", {.time = {2, 1.9, 2.1, 9}}},
                                    {"B", scene, "", {.time = {b_ms, b_ms, b_ms, 9}}}};
    const Findings findings{names, trials, device};
    return fill_in(step.answer, findings) + ", " + explanation(step, findings);
  };
  EXPECT_EQ(says(1), "b is 2.00× faster than a, as usual");
  EXPECT_EQ(says(2), "b is not measurably different from a, not today");
  EXPECT_EQ(says(6), "b is 3.00× slower than a, not today");
}

TEST(LessonFile, NamesAWrongPlaceholderAndItsLine) {
  const auto error_in = [](std::string_view line) {
    return input_error_of([&] {
      parse_lesson(
          std::format("[[step]]\nscene = {{ sim = \"heat\" }}\nmeasure.a = {{}}\n{}", line),
          "l.toml");
    });
  };
  EXPECT_TRUE(contains(error_in("answer = \"{b.time}\""), "l.toml:4: unknown variant 'b'"));
  EXPECT_TRUE(contains(error_in("answer = \"{a.tiem}\""), "did you mean 'time'?"));
  EXPECT_TRUE(contains(error_in("expect = \"a wins\""), "l.toml:4: "));
  EXPECT_TRUE(contains(error_in("controls = [\"blocks\"]"), "did you mean 'block'?"));
}

// Without a GPU the figures come from the shipped recording, so this also fails when a kernel or a
// lesson has changed and docs/teaching.md's command has not been run again.
class BuiltInLesson : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Number, BuiltInLesson, ::testing::Range(1, 13));

TEST_P(BuiltInLesson, StepsThroughAndShowsWhatItClaims) {
  const Outcome outcome = run(std::format("teach {} --check --device cpu", GetParam()));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  ASSERT_NE(shipped_recording(), nullptr);
  for (const LessonStep& step : load_lesson(std::to_string(GetParam())).steps) {
    EXPECT_TRUE(shipped_recording()->fill(step.variants)) << step.title;
    EXPECT_NE(shipped_recording()->result_for({"", step.revealed}), nullptr) << step.title;
  }
}

TEST_P(BuiltInLesson, IsQuickEnoughForTwoCores) {
  const std::unique_ptr<Device> cpu = open_cpu_device();
  if (cpu->info().sm_count < 2) GTEST_SKIP() << "this machine has one";
  for (const LessonStep& step : load_lesson(std::to_string(GetParam())).steps) {
    for (const Scene& scene : {step.scene, step.revealed}) {
      const LaunchSetup setup = set_up_live(scene, *cpu, {});
      EXPECT_FALSE(contains(setup.refusal_text(), "Time per frame")) << step.title;
      if (setup.refusal ||
          !(step.inspect || step.tool == Tool::replay || scene.overlay != Overlay::none))
        continue;
      EXPECT_EQ(Tracer(*cpu).obstacle(setup), "") << step.title;
    }
  }
}

struct Classroom : ::testing::Test {
  void press(ImGuiKey key) {
    for (const bool down : {true, false}) {
      ImGui::GetIO().AddKeyEvent(key, down);
      window.frame();
    }
  }

  Graphics graphics{{DeviceRequest::Kind::cpu}, false, Graphics::Context::headless};
  OffscreenWindow window{graphics, scene_of("sim=ripple"), {}, {800, 500}};
  Session& session = window.session();
  Scratch folder;
};

TEST_F(Classroom, AClickerAloneDrivesALessonAndLosesNothing) {
  session.teach(load_lesson("warps"));
  for (const ImGuiKey key : {ImGuiKey_PageUp, ImGuiKey_PageDown, ImGuiKey_RightArrow,
                             ImGuiKey_PageDown, ImGuiKey_LeftArrow})
    press(key);
  const Scene on_screen = session.scene();
  for (const ImGuiKey key :
       {ImGuiKey_F5, ImGuiKey_Escape, ImGuiKey_F5, ImGuiKey_Escape, ImGuiKey_Period})
    press(key);
  EXPECT_EQ(std::ranges::max(window.image().rgb), 0);
  press(ImGuiKey_B);
  EXPECT_EQ(session.lesson.value().position(), 2U);
  EXPECT_TRUE(session.scene() == on_screen && !session.quit && !session.view.blank);

  press(ImGuiKey_3);
  press(ImGuiKey_Home);
  EXPECT_TRUE(session.scene() == on_screen);
}

TEST_F(Classroom, ReloadsASavedLessonAndOutlivesABrokenOne) {
  const std::string path = folder.write("授業.toml", sample_file("v1/lesson.toml"));
  session.teach(load_lesson(path));
  const auto save = [&](std::string_view text) {
    const auto before = std::filesystem::last_write_time(path);
    std::filesystem::last_write_time(folder.write("授業.toml", text),
                                     before + std::chrono::seconds(1));
    session.notices.clear();
    for (const Stopwatch patience; session.notices.shown().empty() && patience.seconds() < 10;)
      window.frame();
    return session.notices.shown().at(0).text;
  };
  EXPECT_TRUE(contains(save("[[step]]\ntitle = oops"), "授業.toml:2: "));
  EXPECT_EQ(session.lesson.value().step().title, "どのスレッド？");
  save("[[step]]\ntitle = \"New\"\nscene.sim = \"ripple\"");
  EXPECT_EQ(session.lesson.value().step().title, "New");
}

TEST_F(Classroom, ShowsARecordingOnlyForWhatWasRecorded) {
  session.teach(load_lesson("threads"), 3);
  session.show_tool(Tool::replay);
  window.settle(8);
  ASSERT_TRUE(contains(session.runner().tracer().recorded_on(), "H100"));
  ASSERT_NE(session.probe.capture(), nullptr);
  EXPECT_GT(session.probe.capture()->timeline.rows().size(), 100U) << "an H100's SMs";

  session.edit([](Scene& scene) { scene.set("wavelength", 0.2); });
  window.settle(8);
  EXPECT_EQ(session.recorded().result, nullptr);
  EXPECT_EQ(session.runner().tracer().recorded_on(), "");
}

TEST_F(Classroom, KeepsEachSimulationsStateAndSurvivesBadInput) {
  press(ImGuiKey_3);
  press(ImGuiKey_Space);
  press(ImGuiKey_N);
  const std::uint32_t frames = session.runner().simulation().frames_done();
  const Scene heat = session.scene();
  press(ImGuiKey_1);
  press(ImGuiKey_3);
  session.later([&] { session.open_named(folder.write("bad.toml", "sim = \"heat\"\nrate = 9")); });
  session.edit([](Scene& scene) { scene.set_from_text("steps", "many"); });
  do {
    window.frame();
  } while (!session.settled());
  EXPECT_EQ(session.notices.errors_so_far(), 2U);
  EXPECT_TRUE(session.scene() == heat);
  EXPECT_EQ(session.runner().simulation().frames_done(), frames);
}

TEST_F(Classroom, OpensASceneMadeForALargerGpuAndSaysWhatChanged) {
  session.open(scene_of("sim=nbody bodies=200000 kernel=tuned"));
  EXPECT_FALSE(session.runner().setup().refusal);
  EXPECT_TRUE(contains(session.notices.shown().at(0).text, "bodies to"));
}

}  // namespace
}  // namespace warplight::testing
