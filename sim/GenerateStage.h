// Generated clouds. A point depends only on the seed, its index and the count, so any part of a cloud
// can be made on its own, on either backend.
#pragma once

#include "sim/Street.h"

namespace rangeloom {

// Uniform in ±10 m.
struct GenerateCube {
    PointArrays points;
    std::int64_t first, end;
    std::uint64_t seed;
};

// Scans of the street in driving order, ring after ring, along 100 m. Null arrays are left out.
struct GenerateStreet {
    static constexpr float lengthM = 100, rangeM = 60;

    PointArrays points;
    float* intensity;
    std::int64_t first, end;
    std::uint64_t seed;
    Street street;
};

// Copies of one scan along a gently winding path that is centred on the origin.
struct Repeat {
    PointArrays scan, points;
    float lengthM;
};

RL_HOST_DEVICE float repeatedPathY(float x)
{
    return 0.8f * sinHalfTurns(x / 40);
}

template <class System>
void execute(System& system, const GenerateCube& stage)
{
    system.forEach(stage.end - stage.first, [stage] RL_DEVICE(std::int64_t i) {
        const std::uint64_t bits = hashBits(stage.seed, stage.first + i);
        stage.points.set(stage.first + i, {fmaf(uniform(bits, 0), 20, -10), fmaf(uniform(bits, 1), 20, -10),
                                           fmaf(uniform(bits, 2), 20, -10)});
    });
}

RL_HOST_DEVICE void generateStreetPoint(const GenerateStreet& stage, std::uint32_t index)
{
    constexpr std::uint32_t beams = 64, fullScan = beams * 2048;
    constexpr float topDeg = 15, spanDeg = 40, clearM = 3.7f;
    const auto count = std::uint32_t(stage.points.count);
    const std::uint32_t scans = (count + fullScan - 1) / fullScan, perScan = (count + scans - 1) / scans;
    const std::uint32_t columns = (perScan + beams - 1) / beams;
    const std::uint32_t scan = index / perScan, beam = index % perScan / columns,
                        column = index % perScan % columns;

    const std::uint64_t sway = hashBits(~stage.seed, scan), noise = hashBits(stage.seed, index);
    const Vec3 origin{GenerateStreet::lengthM * ((float(scan) + 0.5f) / float(scans) - 0.5f),
                      uniform(sway, 0) - 0.5f, 0};
    const float place = (float(beam) + uniform(sway, 1)) / beams;
    float azimuth = 2 * (float(column) + uniform(sway, 2)) / float(columns);
    float elevationDeg = topDeg - spanDeg * place;
    Vec3 point{};
    RayHit hit{};
    // A ray that meets nothing is sent downward instead. So is one that meets the road right under the
    // origin: no LiDAR standing there would see that, and it would stretch the fitted view to the nadir.
    for (int attempt = 0; attempt < 16; ++attempt) {
        const Vec3 direction = directionOf(azimuth, elevationDeg / 180);
        hit = castRay(stage.street, origin, direction, GenerateStreet::rangeM, noise);
        point = origin + direction * (hit.range + 0.03f * (uniform(noise, 0) - 0.5f));
        if (point.x * point.x + point.y * point.y > clearM * clearM && hit.range < infinity)
            break;
        elevationDeg = -2 - 10 * place;
        azimuth += 0.37f * float(attempt);
    }
    if (stage.points.x)
        stage.points.set(index, point);
    if (stage.intensity)
        stage.intensity[index] = hit.intensity;
}

template <class System>
void execute(System& system, const GenerateStreet& stage)
{
    system.forEach(stage.end - stage.first, [stage] RL_DEVICE(std::int64_t i) {
        const auto point = std::uint32_t(stage.first + i);
        generateStreetPoint(stage, point);
    });
}

template <class System>
void execute(System& system, const Repeat& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const auto size = std::uint32_t(stage.scan.count);
        const std::uint32_t copy = std::uint32_t(i) / size,
                            copies = (std::uint32_t(stage.points.count) + size - 1) / size;
        const float x = stage.lengthM * ((float(copy) + 0.5f) / float(copies) - 0.5f);
        const float yaw = 0.02f * cosHalfTurns(x / 40), cos = cosHalfTurns(yaw), sin = sinHalfTurns(yaw);
        const Vec3 p = stage.scan[std::uint32_t(i) % size];
        stage.points.set(i, {x + cos * p.x - sin * p.y, repeatedPathY(x) + sin * p.x + cos * p.y, p.z});
    });
}

RL_STAGE(GenerateCube);
RL_STAGE(GenerateStreet);
RL_STAGE(Repeat);

} // namespace rangeloom
