// Projects an indexed cloud, reading as few of its points as it can. Samples are drawn first, from a coarse
// level down, and each leaves a nearer depth against which the boxes of the next level are tested. Of the
// leaves that remain, a GPU draws those in front, and then whichever of the others can still be seen. The CPU
// takes them one by one (cpu/NearestFirst.h).
//
// The lists of nodes stay in the backend's memory, so nothing here waits for the backend.
#pragma once

#include "gpu/index/DepthTiles.h"
#include "gpu/index/LeafCache.h"

namespace rangeloom {

struct DrawNodes;

struct IndexedViews {
    const SpatialIndex& index;
    LeafCache* cache; // or null
    PointRange leftOut;
    ViewBatch views;
    KeyImages target; // an image for each view, in one copy
};

class IndexTraversal {
public:
    explicit IndexTraversal(Backend& backend);

    // How many views of the index one call takes.
    static int mostViews(const Backend& backend, const SpatialIndex& index, const Projection& projection);

    // Clears the images, and queues the projection.
    void project(const IndexedViews& job);

private:
    // Of the nodes of one level.
    struct Nodes {
        int height;
        NodeSet set;
    };

    void start(const IndexedViews& job);
    int firstHeight(bool isNearestFirst) const;
    Nodes drawSamples(Nodes nodes, int lastHeight);
    void drawLeavesInRounds(const Nodes& parents);
    DrawNodes drawing(const Nodes& nodes) const;
    Nodes all(int height) const;
    Nodes childrenOf(const Nodes& parents) const;
    Nodes newList(int height);
    Nodes cull(const Nodes& nodes, const Nodes* deferred = nullptr);
    void draw(const Nodes& nodes);
    void summariseDepths();
    std::uint32_t* takeZeros(int count);

    Backend* m_backend;
    DeviceArray<std::uint32_t> m_zeros, m_entries, m_fineTiles;

    // Of the projection that is being queued.
    const IndexedViews* m_job = nullptr;
    DepthTiles m_tiles{};
    std::int64_t m_zerosTaken = 0, m_entriesTaken = 0;
};

} // namespace rangeloom
