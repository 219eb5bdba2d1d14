#include "jobs/Projector.h"

namespace rl {

void Projector::load(const PointCloud& cloud)
{
    m_cloud.upload(cloud);
    m_cloud.measure();
    m_planner.emplace(m_cloud);
}

void Projector::load(const SceneSpec& scene, const Progress& progress)
{
    m_cloud.generate(scene, progress);
    m_cloud.measure();
    m_planner.emplace(m_cloud);
}

void Projector::aim(Plan plan)
{
    m_aimed = m_lens.make(plan.model, plan.pose, m_cloud.origin(), plan.rings);
    m_plan = std::move(plan);
}

void Projector::project()
{
    m_depth.project(m_cloud, m_aimed);
}

RangeImage Projector::download(const ImageParts& parts) const
{
    RangeImage image = m_depth.download(m_cloud, parts);
    image.model = m_plan.model;
    image.pose = m_plan.pose;
    return image;
}

RangeImage Projector::image(const ImageParts& parts)
{
    project();
    resolve();
    return download(parts);
}

double coreSecondsFor(const SceneSpec& scene)
{
    return double(scene.points) * (scene.scene == Scene::Street ? 250e-9 : 12e-9);
}

} // namespace rl
