#include "app/saved_state.hpp"

#include <algorithm>
#include <format>

#include "app/files/output_file.hpp"
#include "app/files/scene_file.hpp"

namespace warplight {
namespace {

constexpr int state_version = 1;
constexpr const char* settings_file = "window.toml";
constexpr const char* scene_file = "scene.toml";

void ignoring_failure(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the defaults stand
  }
}

}  // namespace

SavedState state_of(const Session& session) {
  Scene scene = session.scene();
  if (scene.sim->evolves) scene.frames = session.runner().snapshot().frames;
  return {session.view, false, scene, session.lesson ? session.lesson->lesson().name : "",
          session.lesson ? session.lesson->position() : 0};
}

void restore(Session& session, const SavedState& state) {
  if (!state.lesson.empty())
    session.later(
        [&session, state] { session.teach(load_lesson(state.lesson), state.lesson_position); });
  session.later([&session, state] {
    session.view.presenting = state.view.presenting;
    session.view.full_screen = state.view.full_screen;
    if (state.scene) session.open_when_ready(*state.scene);
  });
}

SavedState load_state(const std::filesystem::path& folder) {
  SavedState state;
  ignoring_failure([&] {
    const TomlNode root =
        TomlNode::parse(read_file(folder / settings_file, largest_text_file), settings_file);
    root.require_version(state_version);
    const auto number = [&](std::string_view key, double least, double most) {
      return std::get<double>(parse_value({.key = key, .initial = least, .min = least, .max = most},
                                          root.require(key).text()));
    };
    state = {.view = {.theme = root.text_of("theme") == "light" ? Theme::light : Theme::dark,
                      .scale = static_cast<float>(number("scale", 0.5, View::largest_scale)),
                      .presenting = root.text_of("presenting") == "true",
                      .full_screen = root.text_of("full_screen") == "true",
                      .monitor = static_cast<std::size_t>(number("monitor", 0, 64))},
             .ended_cleanly = root.text_of("ended_cleanly") != "false",
             .lesson = root.text_of("lesson"),
             .lesson_position = static_cast<std::size_t>(number("lesson_position", 0, 1e6))};
  });
  if (!state.ended_cleanly)
    ignoring_failure([&] { state.scene = load_scene((folder / scene_file).string()); });
  return state;
}

void save_state(const std::filesystem::path& folder, const SavedState& state) noexcept {
  ignoring_failure([&] {
    std::filesystem::create_directories(folder);
    if (state.scene) OutputFile(folder / scene_file).write(scene_text(*state.scene));
    const View& view = state.view;
    OutputFile(folder / settings_file)
        .write(std::format(
            "version = {}\ntheme = \"{}\"\nscale = {}\nmonitor = {}\npresenting = {}\nfull_screen "
            "= {}\nended_cleanly = {}\nlesson = {}\nlesson_position = {}\n",
            state_version, view.theme == Theme::light ? "light" : "dark", view.scale, view.monitor,
            view.presenting, view.full_screen, state.ended_cleanly, toml_string(state.lesson),
            state.lesson_position));
  });
}

void Autosave::tick(const Session& session) {
  if (since_.seconds() < 2 ||
      (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready))
    return;
  since_ = {};
  SavedState state = state_of(session);
  if (std::exchange(last_scene_, state.scene) == state.scene) state.scene.reset();
  saving_ = std::async(std::launch::async, save_state, folder_, std::move(state));
}

void Autosave::save_now(const SavedState& state) {
  if (saving_.valid()) saving_.get();
  save_state(folder_, state);
}

}  // namespace warplight
