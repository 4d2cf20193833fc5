#pragma once

// A function for each panel, and a file for each function.

#include "app/session.hpp"
#include "app/ui/layout.hpp"

namespace warplight::panels {

/// Everything. An export passes a stage that was rendered anew at its own size.
void draw_screen(Session& session, const ui::Layout& layout, const Stage& stage);

void draw_top_bar(Session& session);
void draw_tool_bar(Session& session);
void draw_overlay_control(Session& session, float width);
void draw_status_bar(Session& session);
void draw_picture(Session& session, const ui::Rect& area, const Stage& stage);
void draw_messages(Session& session, const ui::Rect& area);
void draw_inspector(const Session& session, const Inspection& seen, const ui::Rect& picture_rect,
                    const gl::Surface& picture);
void draw_dialog(Session& session);
void draw_export_dialog(Session& session);

// The side panel.
void draw_kernel_control(Session& session);
void draw_block_control(Session& session);
void draw_grid_control(Session& session);
void draw_launch_summary(Session& session);
void draw_timing(Session& session, bool in_full);
void draw_parameter(Session& session, const Parameter& parameter);
void draw_scene_panel(Session& session);
void draw_mistake_switches(Session& session);
void draw_damage(Session& session);
void draw_lesson(Session& session, LessonPlayer& player);

// The drawer.
void draw_replay(Session& session);
void draw_occupancy(Session& session);
void draw_study(Session& session, Tool tool);
void draw_source(Session& session);

/// The legend of the overlay, or the simulation's own.
std::optional<Legend> legend_for(const Runner& runner);
void draw_legend(const Legend& legend, ImVec2 bottom_left);

}  // namespace warplight::panels
