#include "sim/Scene.h"

#include "sim/GenerateStage.h"
#include "sim/StreetLayout.h"

namespace rangeloom {
namespace {

// Runs `generate(first, end)` in parts short enough to report progress between, and to cancel.
template <class Generate>
void inParts(Backend& backend, std::int64_t count, std::int64_t cpuPart, const Progress& progress,
             const Generate& generate)
{
    const std::int64_t part = backend.isCuda() ? 1 << 27 : cpuPart;
    for (std::int64_t first = 0; first < count; first += part) {
        progress.step("Generating", double(first), double(count));
        generate(first, std::min(count, first + part));
        if (progress.cancelled)
            backend.finish();
    }
}

void generateStreet(const SceneSpec& spec, Backend& backend, const PointArrays& points, float* intensity,
                    const Progress& progress)
{
    const float reach = GenerateStreet::lengthM / 2 + GenerateStreet::rangeM;
    const StreetLayout layout({spec.seed}, -reach, reach);
    DeviceArray<Solid> solids(backend);
    DeviceArray<int> cellStarts(backend);
    DeviceArray<float> ground(backend);
    Street street = layout.street();
    street.solids = solids.assign(layout.solids);
    street.cellStarts = cellStarts.assign(layout.cellStarts);
    street.groundAtStart = ground.assign(layout.groundAtStart);
    inParts(backend, spec.points, 1 << 19, progress, [&](std::int64_t first, std::int64_t end) {
        backend.run(GenerateStreet{points, intensity, first, end, hashBits(spec.seed), street});
    });
    backend.finish();
}

} // namespace

void generateScene(const SceneSpec& spec, DeviceCloud& cloud, const Progress& progress)
{
    Backend& backend = cloud.backend();
    const PointArrays points = cloud.resize(spec.points);
    if (spec.scene == Scene::Street)
        return generateStreet(spec, backend, points, nullptr, progress);
    inParts(backend, spec.points, 1 << 24, progress, [&](std::int64_t first, std::int64_t end) {
        backend.run(GenerateCube{points, first, end, hashBits(spec.seed)});
    });
}

DeviceArray<float> generateIntensity(const SceneSpec& spec, Backend& backend)
{
    DeviceArray<float> intensity(backend);
    generateStreet(spec, backend, {nullptr, nullptr, nullptr, spec.points},
                   intensity.resizeAnywhere(spec.points), {});
    return intensity;
}

void repeatScan(const DeviceCloud& scan, std::int64_t points, float lengthM, DeviceCloud& map)
{
    map.backend().run(Repeat{scan.points(), map.resize(points), lengthM});
}

double coreSecondsFor(const SceneSpec& spec)
{
    constexpr double streetPointS = 250e-9, cubePointS = 12e-9;
    return double(spec.points) * (spec.scene == Scene::Street ? streetPointS : cubePointS);
}

} // namespace rangeloom
