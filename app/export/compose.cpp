#include "app/export/compose.hpp"

#include <format>

#include "app/panels/charts.hpp"
#include "sims/errors.hpp"
#include "sims/text.hpp"

namespace warplight {

using namespace ui;

namespace {

gl::Image compose(Extent size, Theme theme, float scale,
                  const std::function<void(const Rect&)>& draw) {
  gl::Surface surface;
  surface.resize({size.width, size.height});
  Interface interface;
  // Cards and plots find their size in one frame and use it in the next.
  constexpr int frames = 3;
  for (int frame = 1; frame <= frames; ++frame) {
    interface.begin_frame(theme, scale, surface.size());
    draw({{0, 0}, ImGui::GetIO().DisplaySize});
    if (frame < frames) interface.abandon_frame();
  }
  surface.bind();
  interface.end_frame();
  return surface.read(gl::Surface::FirstRow::bottom);
}

gl::Image compose_titled(const ExportSettings& settings, const std::string& title,
                         const std::string& subtitle, const std::function<void()>& chart) {
  return compose(settings.size, settings.theme, 1.2F * scale_for_export(settings.size),
                 [&](const Rect& page) {
                   region(
                       "chart", page, {em(1.8F), em(1.4F)},
                       [&] {
                         paragraph(title, {1.6F, Face::strong});
                         paragraph(subtitle, {1, Face::regular, colours().muted});
                         ImGui::Dummy({0, em(0.4F)});
                         chart();
                       },
                       ImGuiWindowFlags_NoScrollbar);
                 });
}

Layout window_layout(View view, Extent size) {
  view.scale = 1;
  return {{static_cast<float>(size.width), static_cast<float>(size.height)},
          std::max(0.6F, static_cast<float>(size.height) / 960),
          view};
}

}  // namespace

gl::Image compose_slide(const Stage& stage, Theme theme, const std::optional<Spread>& time) {
  const Runner& runner = stage.runner();
  const Extent size = runner.settings().size;
  return compose(size, theme, scale_for_export(size), [&](const Rect& page) {
    const Rect caption{page.at(0, 1) - ImVec2(0, time ? em(2.6F) : 0), page.max};
    region("slide", page, {0, 0}, [&] {
      ImGui::GetWindowDrawList()->AddImage(stage.picture().texture(), page.min, page.max);
      if (!time) return;
      const std::string line = runner.setup().line();
      const std::string figures = std::format(
          "{} median, measured on {}", duration_text(time->median), runner.device().info().name);
      const float fit =
          std::min(1.0F, (page.size().x - em(4)) /
                             (text_size(line, {1, Face::code}).x + text_size(figures).x));
      fill(caption, faded(colours().panel, 0.94F));
      draw_text(caption.at(0, 0.5F) + ImVec2(em(), 0), {0, 0.5F}, line,
                {fit, Face::code, colours().accent});
      draw_text(caption.at(1, 0.5F) - ImVec2(em(), 0), {1, 0.5F}, figures, {fit});
    });
    const std::optional<Legend> legend =
        panels::legend_for(runner, runner.simulation().status(runner.settings()));
    // On a thumbnail a legend would be all there was to see.
    if (legend && page.size().x > em(40)) panels::draw_legend(*legend, caption.min);
  });
}

Extent picture_size_in_window(const View& view, Extent window) {
  return window_layout(view, window).picture_pixels();
}

gl::Image compose_window(Session& session, const ExportSettings& settings,
                         const gl::Surface& picture) {
  const Layout layout = window_layout(session.view, settings.size);
  return compose(settings.size, settings.theme, layout.scale,
                 [&](const Rect&) { panels::draw_screen(session, layout, picture); });
}

Chart compose_study(const Study& study, const ExportSettings& settings) {
  const auto draw = [&] {
    study.plan().kind == StudyKind::ladder ? panels::draw_ladder_chart(study, "")
                                           : panels::draw_sweep_chart(study, nullptr);
  };
  return {
      compose_titled(settings, study.title(), "Median time of a frame, " + study.source(), draw),
      study.table()};
}

Chart compose_chart(Session& session, const ExportSettings& settings) {
  const Runner& runner = session.runner();
  const std::string line = runner.setup().line();
  const std::string measured = "measured on " + runner.device().info().name;
  if (settings.subject == Subject::timings) {
    const Spread time = runner.timings().simulation;
    if (time.count == 0) throw InputError("There are no times to chart yet.");
    return {
        compose_titled(
            settings,
            std::format("{}: {} a frame", runner.scene().sim->title, duration_text(time.median)),
            line + ", " + measured, [&] { panels::draw_timing_chart(runner.log(), -1); }),
        panels::timing_table(runner.log())};
  }
  if (settings.subject == Subject::occupancy) {
    const panels::OccupancyQuestion question = panels::occupancy_question(session);
    return {compose_titled(
                settings, "Occupancy on the " + question.gpu.name,
                std::format("{}, modelled for {} registers{}", line, question.block.registers,
                            question.registers_assumed ? " (assumed)" : ""),
                [&] { panels::draw_occupancy_chart(question); }),
            panels::occupancy_table(question)};
  }
  if (settings.subject == Subject::timeline) {
    if (session.probe.timeline() == nullptr)
      throw InputError("There is no timeline yet: open Replay first.");
    const std::string source =
        runner.tracer().substituted() && session.recorded().recording != nullptr
            ? "recorded on " + session.recorded().recording->device.name
            : measured;
    return {
        compose_titled(settings, "One launch, block by block",
                       std::format("{}, {}. Colour is block number; the red line starts the tail.",
                                   line, source),
                       [&] { panels::draw_timeline_chart(session.probe); }),
        panels::timeline_table(session.probe.trace())};
  }
  const std::unique_ptr<Study>& study =
      session.study_for(settings.subject == Subject::ladder ? Tool::ladder : Tool::sweep);
  if (!study || !study->done()) {
    throw InputError(std::format("There is no finished {} yet: open that tool first.",
                                 subject_names.at(static_cast<std::size_t>(settings.subject))));
  }
  return compose_study(*study, settings);
}

}  // namespace warplight
