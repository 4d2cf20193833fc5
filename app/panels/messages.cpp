// What floats over the picture: progress, notices, and why a launch was refused.

#include <format>

#include "app/panels/panels.hpp"
#include "sims/text.hpp"

namespace warplight::panels {

using namespace ui;

namespace {

void draw_refusal(Session& session, const Refusal& refusal, const Rect& area) {
  const LaunchSetup& setup = session.runner().setup();
  card("refusal", area.at(0.5F, 0.45F), {0.5F, 0.5F}, std::min(em(27), area.size().x - em(2)), [&] {
    paragraph("Not launched: " + lowered(refusal.limit.substr(0, 1)) + refusal.limit.substr(1),
              {1.19F, Face::strong, colours().danger});
    paragraph(capitalised(refusal.reason) + ".", {1.06F});
    if (setup.fix && button("Use " + setup.fix->text, "The nearest choice that is launched (M).",
                            Look::chosen)) {
      session.later([&] { session.mend(); });
    }
    if (!setup.fix) paragraph("Make the scene smaller, or choose a faster kernel.", small_print());
    if (setup.proved_slower && button("Try again", "If something else was using the device.")) {
      session.later([&] { session.runner().retry(); });
    }
  });
}

std::string activity(const Session& session) {
  const Runner& runner = session.runner();
  if (session.preparing()) return "Preparing the scene…";
  if (!runner.caught_up() && !runner.setup().refusal) {
    return std::format(
        "Running up to frame {}: {}", grouped(runner.scene().frames.value_or(0)),
        percent(1.0 * runner.simulation().frames_done() / runner.scene().frames.value_or(1)));
  }
  if (!session.status().notice.empty()) return session.status().notice;
  if (!runner.setup().covers_all()) {
    const std::uint64_t all = runner.setup().plan.items.count();
    return std::format("The grid misses {} of {}", grouped(all - runner.setup().covered.count()),
                       counted(all, runner.scene().sim->item));
  }
  return session.paused ? "Paused" : "";
}

}  // namespace

void draw_messages(Session& session, const Rect& area) {
  if (const std::optional<Refusal>& refusal = session.runner().setup().refusal)
    draw_refusal(session, *refusal, area);
  if (const std::string text = activity(session); !text.empty()) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.7F), em(0.4F)});
    card(
        "activity", area.min + ImVec2(em(0.75F), em(0.75F)), {0, 0}, 0,
        [&] { label(text, {0.94F}); }, ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar();
  }
  if (!Interface::current().has_window() ||
      (session.notices.shown().empty() && session.exports.empty()))
    return;
  card("notices", area.max - ImVec2(em(0.75F), em(0.75F)), {1, 1},
       std::min(em(26), area.size().x - em(1.5F)), [&] {
         for (const Notice& notice : session.notices.shown()) {
           if (&notice != session.notices.shown().data()) ImGui::Separator();
           paragraph(notice.text, {1, Face::regular, notice.is_error ? colours().danger : 0});
           if (notice.action && button(notice.action_label, "Esc dismisses this.", Look::chosen)) {
             session.later([&session, action = notice.action] {
               session.notices.clear();
               action();
             });
           }
         }
         if (session.exports.empty()) return;
         paragraph(session.exports.front()->title());
         progress_bar(session.exports.front()->progress(),
                      ImGui::GetContentRegionAvail().x - em(5));
         ImGui::SameLine();
         if (button("Cancel", "Nothing is left half written."))
           session.later([&] { session.cancel_exports(); });
       });
}

}  // namespace warplight::panels
