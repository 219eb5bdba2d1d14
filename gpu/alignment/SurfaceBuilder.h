// Makes the Surface of a scan, whatever its sensor: the cells are sized by how dense its points are.
#pragma once

#include "gpu/alignment/Surface.h"
#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"

namespace rangeloom {

// How a cloud's Surface is laid out. Finding it needs no backend, so any thread may.
struct SurfaceLayout {
    PatchGrid grid;
    double typicalRangeM;

    // From a sample of the points, as seen from the cloud's viewpoint.
    static SurfaceLayout of(const PointCloud& cloud);
};

struct OwnedSurface {
    SurfaceLayout layout;
    DeviceArray<Patch> patches;

    Surface view() const { return {layout.grid, patches.data()}; }
};

class SurfaceBuilder {
public:
    explicit SurfaceBuilder(Backend& backend)
        : m_cloud(backend), m_tables(backend), m_depth(backend), m_means(backend)
    {
    }

    // Queues the work of filling `surface`, whose layout is set.
    void build(const PointCloud& cloud, OwnedSurface& surface);

private:
    DeviceCloud m_cloud;
    ProjectionTables m_tables;
    DepthBuffer m_depth;
    DeviceArray<Patch> m_means;
};

} // namespace rangeloom
