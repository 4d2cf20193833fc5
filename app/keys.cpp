#include "app/keys.hpp"

#include <algorithm>

#include "app/export/exporter.hpp"

namespace warplight {
namespace {

auto toggle(bool View::* flag) {
  return [flag](Session& session) { session.view.*flag = !(session.view.*flag); };
}

auto show(Dialog dialog) {
  return [dialog](Session& session) {
    session.view.dialog = session.view.dialog == dialog ? Dialog::none : dialog;
  };
}

auto rescale(float factor) {
  return [factor](Session& session) {
    session.view.scale = factor == 0 ? 1
                                     : std::clamp(session.view.scale * factor, View::smallest_scale,
                                                  View::largest_scale);
  };
}

/// In a lesson a clicker steps through it; otherwise, through the simulations.
auto click(int direction) {
  return [direction](Session& session) {
    if (std::exchange(session.view.blank, false)) return;
    if (session.lesson) {
      session.move_in_lesson(direction);
    } else {
      const SimulationType* const next = session.scene().sim + direction;
      if (next >= catalogue().data() && next <= &catalogue().back()) session.switch_to(*next);
    }
  };
}

auto resize_block(double factor) {
  return [factor](Session& session) {
    Dim3 block = session.runner().setup().config.block;
    std::uint32_t& side = block.y > 1 && (factor > 1) == (block.y < block.x) ? block.y : block.x;
    side = static_cast<std::uint32_t>(std::clamp(side * factor, 1.0, 4096.0));
    Scene scene = session.scene();
    scene.block = block;
    session.runner().edit(scene);
  };
}

void next_kernel(Session& session) {
  Scene scene = session.scene();
  const std::vector<const KernelRow*> ladder = scene.sim->ladder();
  const auto now = std::ranges::find(ladder, session.runner().setup().row);
  scene.kernel = (now == ladder.end() || now + 1 == ladder.end() ? ladder.front() : now[1])->name;
  session.runner().edit(scene);
}

void next_overlay(Session& session) {
  Scene scene = session.scene();
  scene.overlay =
      static_cast<Overlay>((static_cast<std::size_t>(scene.overlay) + 1) % overlay_names.size());
  session.runner().edit(scene);
}

void dismiss(Session& session) {
  session.view.dialog = Dialog::none;
  session.view.blank = false;
  session.notices.clear();
}

std::vector<KeyBinding> make_table() {
  std::vector<KeyBinding> table;
  for (int index = 0; const SimulationType& sim : catalogue()) {
    table.push_back({"Simulation",
                     std::to_string(index + 1),
                     std::string(sim.title),
                     {ImGuiKey_1 + index, ImGuiKey_Keypad1 + index},
                     [&sim](Session& session) { session.switch_to(sim); }});
    ++index;
  }
  table.insert(
      table.end(),
      {{"Simulation",
        "Space",
        "Pause or carry on",
        {ImGuiKey_Space},
        [](Session& session) { session.paused = !session.paused; }},
       {"Simulation", "N", "One frame", {ImGuiKey_N}, &Session::single_step},
       {"Simulation",
        "R",
        "Reset",
        {ImGuiKey_R},
        [](Session& session) { session.runner().restart(); }},
       {"Simulation", "G", "Gallery", {ImGuiKey_G}, show(Dialog::gallery)},
       {"Launch", "K", "Next kernel", {ImGuiKey_K}, next_kernel},
       {"Launch", "[", "Halve the block", {ImGuiKey_LeftBracket}, resize_block(0.5)},
       {"Launch", "]", "Double the block", {ImGuiKey_RightBracket}, resize_block(2)},
       {"Launch", "O", "Next overlay", {ImGuiKey_O}, next_overlay},
       {"Launch", "I", "Inspect threads", {ImGuiKey_I}, toggle(&View::inspecting)},
       {"Launch", "P", "Pin, to compare", {ImGuiKey_P}, &Session::pin_current},
       {"Launch", "M", "Mend a mistake or a refused launch", {ImGuiKey_M}, &Session::mend},
       {"Presenting", "L", "Lessons", {ImGuiKey_L}, show(Dialog::lessons)},
       {"Presenting",
        "PgDn →",
        "Next step, or simulation",
        {ImGuiKey_PageDown, ImGuiKey_RightArrow, ImGuiKey_DownArrow},
        click(1)},
       {"Presenting",
        "PgUp ←",
        "Back",
        {ImGuiKey_PageUp, ImGuiKey_LeftArrow, ImGuiKey_UpArrow},
        click(-1)},
       {"Presenting",
        "Home",
        "Return to the step's scene",
        {ImGuiKey_Home},
        [](Session& session) { session.move_in_lesson(0); }},
       {"Presenting",
        "B .",
        "Blank the screen",
        {ImGuiKey_B, ImGuiKey_Period},
        toggle(&View::blank)},
       {"Presenting",
        "F5",
        "Present",
        {ImGuiKey_F5, ImGuiMod_Shift | ImGuiKey_F5},
        [](Session& session) { session.view.presenting = session.view.full_screen = true; }},
       {"Presenting",
        "A",
        "All controls, or the presenter's",
        {ImGuiKey_A},
        toggle(&View::presenting)},
       {"Presenting", "Esc", "Close a dialog; never quits", {ImGuiKey_Escape}, dismiss},
       {"Window", "F F11", "Full screen", {ImGuiKey_F, ImGuiKey_F11}, toggle(&View::full_screen)},
       {"Window", "H", "Hide the panels", {ImGuiKey_H}, toggle(&View::panels_hidden)},
       {"Window",
        "T",
        "Light or dark",
        {ImGuiKey_T},
        [](Session& session) {
          session.view.theme = session.view.theme == Theme::dark ? Theme::light : Theme::dark;
        }},
       {"Window",
        "+",
        "Larger type",
        {ImGuiKey_Equal, ImGuiMod_Shift | ImGuiKey_Equal, ImGuiKey_KeypadAdd},
        rescale(1.1F)},
       {"Window",
        "−",
        "Smaller type",
        {ImGuiKey_Minus, ImGuiKey_KeypadSubtract},
        rescale(1 / 1.1F)},
       {"Window", "0", "Usual type", {ImGuiKey_0, ImGuiKey_Keypad0}, rescale(0)},
       {"Window", "S F12", "Save a picture", {ImGuiKey_S, ImGuiKey_F12}, save_screenshot},
       {"Window", "E", "Export", {ImGuiKey_E}, show(Dialog::exports)},
       {"Window",
        "F1 ?",
        "This sheet",
        {ImGuiKey_F1, ImGuiMod_Shift | ImGuiKey_Slash},
        show(Dialog::help)},
       {"Window", "Ctrl+Q", "Quit", {ImGuiMod_Ctrl | ImGuiKey_Q}, [](Session& session) {
          session.quit = true;
        }}});
  return table;
}

}  // namespace

std::span<const KeyBinding> key_table() {
  static const std::vector<KeyBinding> table = make_table();
  return table;
}

void handle_keys(Session& session) {
  for (const KeyBinding& binding : key_table()) {
    for (const ImGuiKeyChord chord : binding.chords) {
      // A text field takes the keys, but a clicker must still work.
      const bool free =
          !ImGui::GetIO().WantTextInput || chord == ImGuiKey_PageDown || chord == ImGuiKey_PageUp;
      if (free && ImGui::IsKeyChordPressed(chord)) session.later([&] { binding.action(session); });
    }
  }
}

}  // namespace warplight
