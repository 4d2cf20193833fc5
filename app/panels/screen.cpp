#include "app/panels/panels.hpp"

namespace warplight::panels {

using namespace ui;

namespace {

void draw_tabs(View& view) {
  const float width = ImGui::GetContentRegionAvail().x / 2;
  for (const bool scene : {false, true}) {
    if (scene) ImGui::SameLine(0, 0);
    const char* const title = scene ? "Scene" : "Launch";
    if (ImGui::InvisibleButton(title, {width, em(1.4F)})) view.scene_tab = scene;
    tip(scene ? "What is computed: presets and parameters."
              : "How it is computed: kernel, block and grid.");
    const Rect tab{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const bool open = scene == view.scene_tab;
    draw_text(tab.at(0.5F, 0), {0.5F, 0}, title,
              {1.06F, Face::strong, open || ImGui::IsItemHovered() ? 0 : colours().muted});
    fill({tab.at(0, 1) - ImVec2(0, em(0.12F)), tab.max}, open ? colours().accent : colours().line);
  }
}

void draw_side(Session& session) {
  if (session.lesson && session.view.presenting) {
    draw_lesson(session, *session.lesson);
    return;
  }
  // A short window shows the launch or the scene, and the time under either.
  const bool tabbed = ImGui::GetWindowHeight() < em(57) && !session.view.presenting;
  if (!tabbed) {
    heading("Launch");
  } else {
    draw_tabs(session.view);
  }
  const bool scene_first = tabbed && session.view.scene_tab;
  if (scene_first) {
    draw_scene_panel(session);
  } else {
    draw_kernel_control(session);
    draw_block_control(session);
    draw_grid_control(session);
    draw_launch_summary(session);
    draw_damage(session);
  }
  draw_timing(session, !session.view.presenting);
  if (session.view.presenting || scene_first) return;
  if (!tabbed) {
    heading(session.scene().sim->title);
    draw_scene_panel(session);
  }
  if (fold("Make a mistake", "The classic bugs, made for real and safely."))
    draw_mistake_switches(session);
}

void draw_drawer(Session& session) {
  switch (session.view.tool) {
    case Tool::none: break;
    case Tool::replay: draw_replay(session); break;
    case Tool::occupancy: draw_occupancy(session); break;
    case Tool::sweep:
    case Tool::ladder: draw_study(session, session.view.tool); break;
    case Tool::source: draw_source(session); break;
  }
}

void draw_borders(const Layout& layout) {
  ImDrawList& draw = *ImGui::GetBackgroundDrawList();
  for (const Rect& below : {layout.side, layout.drawer, layout.status_bar}) {
    if (below.size().y > 0)
      draw.AddLine(below.min - ImVec2(0, 0.5F), below.at(1, 0) - ImVec2(0, 0.5F), colours().line);
  }
  if (layout.side.size().x > 0) draw.AddLine(layout.side.min, layout.side.at(0, 1), colours().line);
}

}  // namespace

void draw_screen(Session& session, const Layout& layout, const Stage& stage) {
  if (session.view.blank) {
    ImGui::GetForegroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize,
                                                  IM_COL32_BLACK);
    return;
  }
  constexpr ImGuiWindowFlags fixed =
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  const auto bar = [&](const char* id, const Rect& rect, float content_height,
                       void (*draw)(Session&)) {
    region(
        id, rect, {em(0.85F), std::floor((rect.size().y - content_height) / 2)},
        [&] { draw(session); }, fixed);
  };
  session.probe.pointed_block = nobody;
  region(
      "picture", layout.picture, {0, 0}, [&] { draw_picture(session, layout.picture, stage); },
      fixed);
  bar("top bar", layout.top_bar, ImGui::GetFrameHeight(), draw_top_bar);
  bar("tool bar", layout.tool_bar, ImGui::GetFrameHeight(), draw_tool_bar);
  bar("status bar", layout.status_bar, em(0.875F), draw_status_bar);
  region("drawer", layout.drawer, {em(0.85F), em(0.6F)}, [&] { draw_drawer(session); }, fixed);
  region("side", layout.side, {em(0.9F), em(0.75F)}, [&] { draw_side(session); });
  draw_borders(layout);
  draw_messages(session, layout.picture);
  draw_dialog(session);
}

}  // namespace warplight::panels
