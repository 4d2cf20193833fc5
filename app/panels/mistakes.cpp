#include <format>

#include "app/panels/panels.hpp"
#include "sims/text.hpp"

namespace warplight::panels {

using namespace ui;

void draw_mistake_switches(Session& session) {
  for (const SimulationType& sim : catalogue()) {
    for (const KernelRow& row : sim.kernels) {
      if (!row.mistake) continue;
      const bool active = &row == session.runner().setup().row;
      if (!button(row.mistake->title, std::format("{}: {}", sim.title, row.idea), chosen_if(active),
                  -FLT_MIN))
        continue;
      session.later([&session, &sim, &row, active] {
        if (active) {
          session.mend();
          return;
        }
        session.switch_to(sim);
        Scene scene = session.scene();
        scene.kernel = row.name;
        scene.block = scene.grid = std::nullopt;
        session.runner().edit(scene);
      });
    }
  }
}

void draw_damage(Session& session) {
  const KernelRow& row = *session.runner().setup().row;
  if (!row.mistake) return;
  heading(row.mistake->title, "a deliberate mistake");
  paragraph(row.idea, {0.94F});
  paragraph("− " + std::string(row.mistake->faulty_line), {0.8F, Face::code, colours().danger});
  paragraph("+ " + std::string(row.mistake->right_line), {0.8F, Face::code, colours().accent});
  if (const std::optional<Damage>& damage = session.damage()) {
    const auto columns = static_cast<float>(damage->map_size.width);
    const auto rows = static_cast<float>(damage->map_size.height);
    const Rect map = reserve(ImVec2(columns, rows) * em(8) / std::max(columns, rows));
    tip("Where one frame from the start differs from the right answer.");
    fill(map, colours().raised);
    for (std::uint32_t index = 0; const float share : damage->map) {
      const Dim3 patch = Dim3{damage->map_size.width, damage->map_size.height}.position_of(index++);
      const ImVec2 at(static_cast<float>(patch.x), static_cast<float>(patch.y));
      if (share > 0)
        fill({map.at(at.x / columns, at.y / rows), map.at((at.x + 1) / columns, (at.y + 1) / rows)},
             faded(colours().danger, 0.35F + 0.65F * std::min(share, 1.0F)));
    }
    ImGui::SameLine();
    ImGui::BeginGroup();
    paragraph(damage->wrong == 0
                  ? "Nothing differs this time: the bug is hidden, not gone."
                  : std::format("{} of {} are wrong (measured).", grouped(damage->wrong),
                                counted(damage->all, session.scene().sim->item)),
              {0.94F});
    if (damage->unwritten > 0)
      paragraph(grouped(damage->unwritten) + " were never written.", small_print());
    if (damage->largest_error > 0)
      paragraph(std::format("The worst is off by {}.", rounded(damage->largest_error)),
                small_print());
    ImGui::EndGroup();
  } else {
    paragraph(session.comparing()
                  ? "Comparing with the right answer…"
                  : "This scene is too large or slow to run twice more and compare.",
              small_print());
  }
  if (button("Mend it", "The same launch without the bug (M).", Look::chosen, -FLT_MIN))
    session.later([&] { session.mend(); });
}

}  // namespace warplight::panels
