#include "pipeline/image/LoadedCloud.h"

#include "gpu/spatial/Gather.h"

namespace rangeloom {

void LoadedCloud::load(const PointCloud& cloud)
{
    load([&](DeviceCloud& device) { device.upload(cloud); });
    m_host = cloud;
}

void LoadedCloud::load(const SceneSpec& scene, const Progress& progress)
{
    load([&](DeviceCloud& device) { generateScene(scene, device, progress); });
    m_scene = scene;
    if (scene.hasIntensity())
        m_host.fields.push_back({"intensity"});
}

void LoadedCloud::load(const std::function<void(DeviceCloud&)>& fill)
{
    m_device.replace(fill);
    m_host = {};
    m_scene.reset();
}

PointCloud LoadedCloud::gather(const SharedArray<std::int32_t>& indices) const
{
    if (m_host.size == size())
        return m_host.gathered(indices);
    const DeviceArray<float> intensity = m_scene && m_scene->hasIntensity()
                                             ? generateIntensity(*m_scene, backend())
                                             : DeviceArray<float>(backend());
    return gatherToHost(backend(), m_device.cloud().points(), origin(), {intensity.data(), sizeof(float)},
                        indices);
}

} // namespace rangeloom
