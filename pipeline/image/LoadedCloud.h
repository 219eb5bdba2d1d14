// A cloud in a backend's memory, with what the host knows of it: a file's fields, or how it was generated.
#pragma once

#include "gpu/spatial/BoundedCloud.h"
#include "sim/Scene.h"

namespace rangeloom {

class LoadedCloud {
public:
    explicit LoadedCloud(Backend& backend) : m_device(backend) {}

    // Each of these replaces the cloud.
    void load(const PointCloud& cloud);
    void load(const SceneSpec& scene, const Progress& progress);
    void load(const std::function<void(DeviceCloud&)>& fill);

    // Of a cloud that was uploaded: no view shows these points, until the next call.
    void leaveOut(PointRange points) { m_device.leaveOut(m_host, points); }

    Backend& backend() const { return m_device.cloud().backend(); }
    const BoundedCloud& device() const { return m_device; }
    std::int64_t size() const { return m_device.cloud().size(); }
    const glm::dvec3& origin() const { return m_device.cloud().origin(); }
    const std::optional<SceneSpec>& scene() const { return m_scene; }

    // What was uploaded. For a cloud that was made in the backend's memory it has no points, but names the
    // fields.
    const PointCloud& host() const { return m_host; }

    // The named points with their fields, on the host; -1 gives an empty one.
    PointCloud gather(const SharedArray<std::int32_t>& indices) const;

private:
    BoundedCloud m_device;
    PointCloud m_host;
    std::optional<SceneSpec> m_scene;
};

} // namespace rangeloom
