// The pipeline for one cloud on one backend: load, plan, project, download.
// The window, the commands and the tests all go through it.
#pragma once

#include "core/Stopwatch.h"
#include "gpu/Lenses.h"
#include "jobs/Planner.h"

namespace rl {

class Projector {
public:
    explicit Projector(Backend& backend) : m_cloud(backend), m_lens(backend), m_depth(backend) {}
    Projector(const Projector&) = delete;
    Projector& operator=(const Projector&) = delete;

    void load(const PointCloud& cloud);
    void load(const SceneSpec& scene, const Progress& progress = {});

    Planner& planner() { return m_planner.value(); }
    void aim(const ImageOptions& options) { aim(planner().plan(options)); }
    void aim(Plan plan);

    // Queues clear and project.
    void project();

    // Queues resolve, after project(); download() waits for it.
    void resolve() { m_depth.resolveForHost(); }
    RangeImage download(const ImageParts& parts) const;

    RangeImage image(const ImageParts& parts = {});

    const DeviceCloud& cloud() const { return m_cloud; }
    const Plan& plan() const { return m_plan; }
    DepthBuffer& depth() { return m_depth; }

private:
    DeviceCloud m_cloud;
    std::optional<Planner> m_planner;
    SensorLens m_lens;
    Lens m_aimed{};
    DepthBuffer m_depth;
    Plan m_plan;
};

// About how long one CPU core would take to make and project the cloud, for chooseBackend().
double coreSecondsFor(const SceneSpec& scene);

} // namespace rl
