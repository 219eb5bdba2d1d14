// A cloud in a backend's memory: 12 bytes a point, a box for each block, and the fields in use.
#pragma once

#include "core/PointCloud.h"
#include "core/Progress.h"
#include "gpu/DeviceArray.h"

namespace rl {

struct SceneSpec {
    Scene scene = Scene::Street;
    std::int64_t points = std::int64_t(settings::points.initial);
    std::uint64_t seed = std::uint64_t(settings::seed.initial);

    bool operator==(const SceneSpec&) const = default;
};

struct Box {
    glm::dvec3 low{0.0}, high{0.0};
};

class DeviceCloud {
public:
    explicit DeviceCloud(Backend& backend);

    // Each of these replaces the points. Call measure() afterwards.
    void upload(const PointCloud& cloud);
    void generate(const SceneSpec& spec, const Progress& progress = {});
    void repeat(const DeviceCloud& scan, std::int64_t count, float lengthM);

    // Finds the boxes of the blocks.
    void measure();

    // Around the valid points, in the file's coordinates.
    Box bounds() const;
    // Whether neighbours in the cloud are strangers in space. The first call after measure() waits for it.
    bool isUnordered() const;

    Backend& backend() const { return *m_backend; }
    Points points() const { return {m_axes[0].data(), m_axes[1].data(), m_axes[2].data(), m_size}; }
    const Block* blocks() const { return m_blocks.data(); }
    std::int64_t size() const { return m_size; }
    const glm::dvec3& origin() const { return m_host.origin; }
    const std::optional<SceneSpec>& scene() const { return m_scene; }

    // What was uploaded. For a generated cloud it has no points, but names the fields.
    const PointCloud& host() const { return m_host; }

    // The street's intensities, generated when asked for.
    DeviceArray<float> generateIntensity() const;

    // The named points with their fields, on the host; -1 gives an empty one.
    PointCloud gather(const Buffer<std::int32_t>& indices) const;

private:
    void allocate(std::int64_t size);
    void generateStreet(const Points& points, float* intensity, const Progress& progress) const;

    Backend* m_backend;
    std::array<DeviceArray<float>, 3> m_axes;
    DeviceArray<Block> m_blocks;
    DeviceArray<Tally> m_tally;
    std::int64_t m_size = 0;
    PointCloud m_host;
    std::optional<SceneSpec> m_scene;
    mutable std::optional<bool> m_unordered;
};

} // namespace rl
