// The one way from a cloud to a range image: load, plan the view, project, download. Single files, data sets,
// the window, the benchmark and the public Cloud all go through it. A caller's own memory needs no loading or
// planning, and goes straight to its DepthBuffer.
#pragma once

#include "core/HostImage.h"
#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"
#include "gpu/spatial/FilteredCloud.h"
#include "pipeline/image/ViewPlanner.h"

namespace rangeloom {

class CloudProjector {
public:
    explicit CloudProjector(Backend& backend);
    CloudProjector(const CloudProjector&) = delete;
    CloudProjector& operator=(const CloudProjector&) = delete;

    // Each of these replaces the cloud, and drops the view of the last one.
    void load(const PointCloud& cloud);
    void load(const SceneSpec& scene, const Progress& progress = {});
    void load(const std::function<void(DeviceCloud&)>& fill);
    void load(std::shared_ptr<const StreamedCloud> file, const Progress& progress);

    // As BoundedCloud's. The view stays, and has to be projected again.
    void leaveOut(PointRange points) { changePoints().leaveOut(points); }
    void buildIndex(const Progress& progress = {});
    void adopt(std::shared_ptr<const SpatialIndex> index) { changePoints().adopt(std::move(index)); }

    // The points that it drops count as outside. A view is still fitted to all of them. It lasts through the
    // clouds that are loaded later.
    void setFilter(const PointFilter& filter);
    const PointFilter& filter() const { return m_filter; }
    const BoundedCloud& passingPoints() { return m_filtered.of(m_cloud.device(), m_filter); }
    std::int64_t droppedPoints() const { return m_dropped; } // by the filter, in the last projection

    void setView(ViewPlan plan);
    // These plan the view first, with a model fitted to this cloud, or with one that many clouds share.
    void setView(const ImageOptions& options) { setView(planner().plan(options)); }
    void setView(const FittedSensor& sensor, const ImageOptions& options)
    {
        setView(planner().plan(sensor, options));
    }

    // The image of the view. Without a view, this and the steps below throw UsageError.
    HostImage image(const ImageParts& parts = {});

    // The steps of image(), for those who time them or use the keys in the backend's memory. accumulate()
    // queues the stages as far as the keys, project() as far as the ranges and indices, and download() waits
    // for those.
    void accumulate();
    void project();
    HostImage download(const ImageParts& parts);

    // Of all the layers, once accumulate() has run. It waits for the backend.
    Counts counts();

    // Of the image as last resolved, by whatever stage. It waits for the backend.
    DepthBuffer::Totals totals() const;

    const LoadedCloud& cloud() const { return m_cloud; }
    ViewPlanner& planner() { return m_planner.value(); }
    const ViewPlan& plan() const { return m_plan; }
    const Projection& projection() const;
    DepthBuffer& depth() { return m_depth; }

private:
    void forgetView();
    BoundedCloud& changePoints();
    void resolve();
    void forEachPassingPiece(const PieceVisitor& visit);
    void addStreamedParts(HostImage& image, const ImageParts& parts);

    LoadedCloud m_cloud;
    PointFilter m_filter;
    FilteredCloud m_filtered;
    std::int64_t m_dropped = 0;
    std::optional<ViewPlanner> m_planner;
    ViewPlan m_plan;
    ProjectionTables m_tables;
    std::optional<Projection> m_projection;
    DepthBuffer m_depth;
    DeviceArray<float> m_range;
    DeviceArray<std::int32_t> m_index;
    bool m_isResolved = false;
};

} // namespace rangeloom
