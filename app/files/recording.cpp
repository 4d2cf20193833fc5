#include "app/files/recording.hpp"

#include <boost/hash2/fnv1a.hpp>
#include <nlohmann/json.hpp>
#include <zlib.h>

#include <format>
#include <sstream>

#include "app/files/output_file.hpp"
#include "app/files/scene_file.hpp"
#include "assets/embedded.hpp"
#include "sims/errors.hpp"
#include "sims/memo.hpp"
#include "sims/text.hpp"

namespace warplight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchConfig, grid, block, shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelAttributes, registers, static_shared_bytes, max_threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread, median, lower, upper, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, flops, bandwidth, empty_launch_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, refusal, time, units, flops, bytes, waste, items, config,
                                   attributes, blocks_per_sm, suggested_threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, name, is_gpu, major, minor, sm_count, threads_per_sm,
                                   blocks_per_sm, shared_per_sm, shared_reserved_per_block)

namespace {

using nlohmann::json;

constexpr std::string_view magic = "WLREC ";
constexpr std::size_t largest_recording = std::size_t{256} << 20;
constexpr float waste_steps = 250;
constexpr std::uint8_t no_work = 255;

void require(bool holds, const char* what) {
  if (!holds) throw InputError(what);
}

bool launchable(const LaunchConfig& config) { return !validate(config, {}, {}); }

/// Columns of like numbers compress far better than records do.
json trace_to_json(const Trace& trace) {
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> durations;
  std::vector<std::uint32_t> sms;
  for (const auto& [start, end, sm] : trace.blocks) {
    starts.push_back(start);
    durations.push_back(end - start);
    sms.push_back(sm);
  }
  json::binary_t waste;
  for (const float share : trace.warp_waste) {
    waste.push_back(share < 0 ? no_work
                              : static_cast<std::uint8_t>(std::lround(share * waste_steps)));
  }
  return {{"config", trace.config},
          {"tick_ns", trace.tick_ns.value_or(0)},
          {"on_cpu", trace.on_cpu},
          {"start_ns", starts},
          {"duration_ns", durations},
          {"sm", sms},
          {"waste", waste}};
}

Trace trace_from_json(const json& from) {
  Trace trace{.config = from.at("config"), .on_cpu = from.at("on_cpu")};
  if (const std::uint64_t tick = from.at("tick_ns"); tick > 0) trace.tick_ns = tick;
  const std::vector<std::uint32_t> starts = from.at("start_ns");
  const std::vector<std::uint32_t> durations = from.at("duration_ns");
  const std::vector<std::uint32_t> sms = from.at("sm");
  const json::binary_t& waste = from.at("waste").get_binary();
  const std::uint64_t blocks = trace.config.grid.count();
  require(launchable(trace.config) && starts.size() == blocks && durations.size() == blocks &&
              sms.size() == blocks && waste.size() == blocks * trace.config.warps_per_block(),
          "a trace does not fit its launch");
  for (std::size_t i = 0; i < blocks; ++i) {
    require(durations[i] <= UINT32_MAX - starts[i] && sms[i] < 4096,
            "a block's time or SM is out of range");
    trace.blocks.push_back({starts[i], starts[i] + durations[i], sms[i]});
  }
  for (const std::uint8_t byte : waste)
    trace.warp_waste.push_back(byte == no_work ? -1 : static_cast<float>(byte) / waste_steps);
  return trace;
}

void check_ranges(const Recording& recording) {
  const DeviceInfo& device = recording.device;
  require(device.sm_count >= 1 && device.sm_count <= 4096 && device.threads_per_sm >= warp_size &&
              device.threads_per_sm <= 8192 && device.blocks_per_sm >= 1 && !device.name.empty() &&
              device.name.size() < 200,
          "its device is not plausible");
  for (const auto& [key, result] : recording.results) {
    const Spread& time = result.time;
    require(!result.timed() ||
                (launchable(result.config) && time.lower >= 0 && time.lower <= time.median &&
                 time.median <= time.upper && time.median > 0 && time.upper < 1e9),
            "a time is not plausible");
  }
}

std::string hash_of(std::initializer_list<std::string_view> parts) {
  boost::hash2::fnv1a_64 hash;
  for (const std::string_view part : parts) {
    hash.update(part.data(), part.size());
    hash.update("\n", 1);
  }
  return std::format("{:016x}", hash.result());
}

/// Kept from call to call: a list may be long, and seldom changes when the camera does.
std::string items_hash(const Scene& scene) {
  static Memo<std::pair<const SimulationType*, Items>, std::string> memo;
  return *memo.get({scene.sim, scene.items}, [&] {
    Scene bare = default_scene(*scene.sim);
    bare.items = scene.items;
    return hash_of({scene_text(bare)});
  });
}

/// Each simulation's kernels and their headers, without comments or spacing.
const std::string& code_of(const SimulationType& sim) {
  static std::map<const SimulationType*, std::string> known;
  const auto [entry, is_new] = known.try_emplace(&sim);
  if (!is_new) return entry->second;
  for (const EmbeddedFile& file : embedded_under(std::format("sims/{}/", sim.name))) {
    if (file.path.ends_with(".ptx")) continue;
    for (const std::string_view line : split(file.bytes, '\n'))
      entry->second += line.substr(0, line.find("//"));
  }
  std::erase_if(entry->second,
                [](char letter) { return letter == ' ' || letter == '\\' || letter == '\r'; });
  return entry->second;
}

}  // namespace

std::string fingerprint(const Scene& scene, std::string_view span) {
  const SimulationType& sim = *scene.sim;
  Scene plain = default_scene(sim);
  plain.kernel = scene.kernel;
  plain.block = scene.block.value_or(sim.kernel(scene.kernel).default_block);
  plain.grid = scene.grid;
  plain.size = scene.size;
  const Settings settings = resolve(sim, scene.values, {}, {});
  for (const Parameter& parameter : sim.parameters) {
    if (parameter.effect != Effect::look ||
        (parameter.compared_by != nullptr && span == parameter.compared_by)) {
      plain.values.emplace(parameter.key, settings.at(parameter.key));
    }
  }
  return hash_of({scene_text(plain), items_hash(scene), span, code_of(sim)});
}

const Result* Recording::result_for(const Trial& trial) const {
  const auto found = results.find(fingerprint(trial.scene, trial.span));
  return found == results.end() ? nullptr : &found->second;
}

const Trace* Recording::trace_for(const Scene& traced) const {
  const auto found = traces.find(fingerprint(traced));
  return found == traces.end() ? nullptr : &found->second;
}

std::optional<std::vector<Trial>> Recording::fill(std::vector<Trial> trials) const {
  for (Trial& trial : trials) {
    const Result* const result = result_for(trial);
    if (result == nullptr) return {};
    trial.result = *result;
  }
  return trials;
}

std::string encode_recording(const Recording& recording) {
  json traces = json::object();
  for (const auto& [key, trace] : recording.traces) traces[key] = trace_to_json(trace);
  const std::vector<std::uint8_t> packed = json::to_cbor({{"device", recording.device},
                                                          {"ceilings", recording.ceilings},
                                                          {"scene", recording.scene},
                                                          {"results", recording.results},
                                                          {"traces", traces}});
  if (packed.size() > largest_recording)
    throw InputError("a recording holds at most " + bytes_text(largest_recording));
  uLongf length = compressBound(packed.size());
  std::string squeezed(length, '\0');
  compress(reinterpret_cast<Bytef*>(squeezed.data()), &length, packed.data(), packed.size());
  return std::format("{}{} {}\n", magic, recording_version, packed.size()) +
         squeezed.substr(0, length);
}

Recording decode_recording(std::string_view bytes, const std::string& file) {
  const std::size_t line_end = bytes.substr(0, 64).find('\n');
  if (!bytes.starts_with(magic) || line_end == std::string_view::npos)
    throw InputError(file + " is not a Warplight recording");
  int version = 0;
  uLongf length = 0;
  std::istringstream(std::string(bytes.substr(magic.size(), line_end - magic.size()))) >> version >>
      length;
  if (version > recording_version) {
    throw InputError(
        std::format("{} is a version {} recording, which needs a newer Warplight", file, version));
  }
  try {
    require(version >= 1 && length <= largest_recording, "its first line is wrong");
    bytes.remove_prefix(line_end + 1);
    std::vector<std::uint8_t> packed(length);
    require(uncompress(packed.data(), &length, reinterpret_cast<const Bytef*>(bytes.data()),
                       bytes.size()) == Z_OK,
            "it is cut short or altered");
    const json root = json::from_cbor(packed);
    Recording recording{root.at("device"), root.at("ceilings"), root.at("scene"),
                        root.at("results")};
    for (const auto& [key, trace] : root.at("traces").items()) {
      Trace& read = recording.traces[key] = trace_from_json(trace);
      read.recorded_on = recording.device.name;
      if (const auto result = recording.results.find(key); result != recording.results.end())
        read.blocks_at_once =
            std::max(1U, result->second.blocks_per_sm * recording.device.sm_count);
    }
    check_ranges(recording);
    return recording;
  } catch (const std::exception& error) {
    throw InputError(std::format("{} is a damaged recording: {}", file, error.what()));
  }
}

Recording load_recording(const std::string& path) {
  return decode_recording(read_file(path, largest_recording), path);
}

const Recording* shipped_recording() {
  constexpr const char* path = "recordings/h100.wlrec";
  static const std::optional<Recording> shipped =
      embedded(path).empty() ? std::nullopt : std::optional(decode_recording(embedded(path), path));
  return shipped ? &*shipped : nullptr;
}

}  // namespace warplight
