// Generated clouds, made in a backend's memory.
#pragma once

#include "core/Settings.h"
#include "gpu/spatial/DeviceCloud.h"

namespace rangeloom {

struct SceneSpec {
    Scene scene = Scene::Street;
    std::int64_t points = std::int64_t(settings::points.initial);
    std::uint64_t seed = std::uint64_t(settings::seed.initial);

    bool hasIntensity() const { return scene == Scene::Street; }
    bool operator==(const SceneSpec&) const = default;
};

void generateScene(const SceneSpec& spec, DeviceCloud& cloud, const Progress& progress = {});

// The street's intensities. They take memory, so they are generated only when they are asked for.
DeviceArray<float> generateIntensity(const SceneSpec& spec, Backend& backend);

// Fills `map` with `points` points: copies of one scan along a path of `lengthM`.
void repeatScan(const DeviceCloud& scan, std::int64_t points, float lengthM, DeviceCloud& map);

// About how long one CPU core would take to make and project the cloud, for chooseBackend().
double coreSecondsFor(const SceneSpec& spec);

} // namespace rangeloom
