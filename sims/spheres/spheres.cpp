#include "sims/spheres/spheres.hpp"

#include "sims/memo.hpp"
#include "sims/spheres/reference.hpp"
#include "sims/text.hpp"

namespace warplight::spheres {
namespace {

float4 material_of(const Sphere& sphere) {
  const std::array surfaces{diffuse_surface, sphere.fuzz, sphere.index, emissive_surface};
  return {sphere.colour.r, sphere.colour.g, sphere.colour.b,
          surfaces.at(static_cast<std::size_t>(sphere.material))};
}

}  // namespace

std::shared_ptr<const World> world_for(const Settings& settings, const Items& items) {
  static Memo<std::tuple<Value, Value, Value, Items>, World> memo;
  return memo.get({settings.at("preset"), settings.at("spheres"), settings.at("seed"), items}, [&] {
    World world{build_world(settings, items)};
    world.grid = build_grid(world.spheres);
    world.bvh = build_bvh(world.spheres);
    return world;
  });
}

Spheres::Spheres(Device& device, const Settings& settings, const Items& items)
    : world_(world_for(settings, items)),
      sums_(device, settings.size.count()),
      settings_(settings) {
  std::vector<float4> materials;
  for (const Sphere& sphere : world_->spheres) {
    host_shapes_.push_back(shape_of(sphere));
    materials.push_back(material_of(sphere));
  }
  shapes_ = Buffer(device, host_shapes_);
  materials_ = Buffer(device, materials);
  bvh_ = Buffer(device, world_->bvh);
  if (const std::optional<HostGrid>& host = world_->grid) {
    grid_ranges_ = Buffer(device, host->ranges);
    grid_shapes_ = Buffer(device, host->shapes);
    grid_indices_ = Buffer(device, host->indices);
    grid_ = host->grid;
    grid_.ranges = grid_ranges_.data();
    grid_.shapes = grid_shapes_.data();
    grid_.indices = grid_indices_.data();
  }
}

void Spheres::notice_changes(const Frame& frame) {
  Device& device = frame.launcher.device();
  const KernelCode* const kernel = frame.setup.plan.kernel;
  if (kernel == &in_constant_kernel) {
    // On every frame, since another scene may have used the same constant array in between.
    device.copy_to_constant(
        *kernel, host_shapes_.data(),
        sizeof(float4) * std::min<std::size_t>(host_shapes_.size(), constant_spheres));
  }
  if (frame.settings.size != settings_.size || frame.setup.row != row_ ||
      frame.setup.covered != covered_ ||
      differ(find_simulation("spheres"), frame.settings, settings_, Effect::result)) {
    sums_.reserve(device, frame.settings.size.count());
    if (!frame.setup.covers_all()) sums_.fill_bytes(0xFF);
    settings_ = frame.settings;
    row_ = frame.setup.row;
    covered_ = frame.setup.covered;
    frames_ = 0;
  }
}

FrameReport Spheres::run(const Frame& frame) {
  notice_changes(frame);
  const Settings& settings = frame.settings;
  const bool traces = frame.advance || frames_ == 0 || frame.launcher.tracing();
  const bool converged = frame.purpose == Purpose::live && frames_ >= frames_for_still(settings);
  const bool keep = frames_ == 0 || (frame.advance && !converged);
  const std::uint32_t samples = traces ? settings.count("samples") : 0;
  const Sky sky = sky_for(settings);
  frame.launch(Job{.size = settings.size,
                   .camera = camera_for(settings),
                   .sky_below = sky.below,
                   .sky_above = sky.above,
                   .shapes = shapes_.data(),
                   .materials = materials_.data(),
                   .count = static_cast<unsigned>(shapes_.size()),
                   .bvh = bvh_.data(),
                   .grid = grid_,
                   .depth = settings.count("depth"),
                   .seed = settings.count("seed") * 0x9E3779B9U,
                   .first_sample = frames_ * settings.count("samples"),
                   .samples = samples,
                   .keep = keep,
                   .exposure = settings.real("exposure"),
                   .sums = sums_.data(),
                   .pixels = frame.pixels()});
  if (keep) ++frames_;
  return {static_cast<double>(covered_.count()) * samples};
}

Array Spheres::data(const Settings& settings) const {
  const auto samples = static_cast<float>(std::max(frames_, 1U) * settings.count("samples"));
  Array array{{settings.size.height, settings.size.width, 3}};
  array.values.reserve(3 * settings.size.count());
  for (const float4& sum : sums_.download(0, settings.size.count())) {
    array.values.insert(array.values.end(), {sum.x / samples, sum.y / samples, sum.z / samples});
  }
  return array;
}

Verdict Spheres::verify(const Frame& frame) {
  sums_.fill_bytes(0xFF);
  frames_ = 0;
  run(frame);
  return compare_with_plain_tracer(frame.settings, world_->spheres, data(frame.settings).values);
}

Status Spheres::status(const Settings& settings) const {
  return {.readouts = {
              {"Samples", grouped(std::uint64_t{frames_} * settings.count("samples")) + " a pixel",
               "Gathered since the picture last changed."},
              {"Spheres", grouped(shapes_.size()), "In the scene, the ground included."}}};
}

}  // namespace warplight::spheres
