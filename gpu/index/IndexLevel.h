// One level of a spatial index's hierarchy. The nodes of level 0 are the leaves, and each node of a higher
// level holds 32 of the level below. C++17, for nvcc.
#pragma once

#include "gpu/runtime/StageTypes.h"
#include "gpu/spatial/BlockBox.h"

namespace rangeloom {

constexpr int fanOutBits = 5, fanOut = 1 << fanOutBits;

struct IndexLevel {
    int height; // 0 for the leaves
    int nodes;
    int leaves; // of the whole index
    BlockBox* boxes;
    // `leafPoints` for each node: all of a leaf's, or an even sample of a higher node's.
    PointArrays points;

    // The distance between the places of those.
    RL_HOST_DEVICE std::uint32_t stride() const { return 1U << (fanOutBits * height); }

    // With the padding.
    RL_HOST_DEVICE std::uint32_t pointsUnder(int node) const
    {
        return lesser(stride(), leaves - node * stride()) * leafPoints;
    }
};

// The nodes of one level that a stage takes, for one view or for several.
struct NodeSet {
    static constexpr int viewBits = 5, mostViews = 1 << viewBits;

    static constexpr std::uint32_t allInView = 1U << 31; // marks a leaf whose points all have a pixel

    enum class Kind { All, Listed, ChildrenOfListed };

    Kind kind;
    WorkList list;
    int nodes, views; // all that there are

    static RL_HOST_DEVICE std::uint32_t entryOf(int node, int view) { return node << viewBits | view; }
    static RL_HOST_DEVICE int nodeOf(std::uint32_t entry) { return int((entry & ~allInView) >> viewBits); }
    static RL_HOST_DEVICE int viewOf(std::uint32_t entry) { return int(entry % mostViews); }

    int mostEntries() const { return (nodes + fanOut) * views; }

    RL_HOST_DEVICE int size() const
    {
        return kind == Kind::All ? nodes * views : int(*list.count) * (kind == Kind::Listed ? 1 : fanOut);
    }

    // The last parent's children may be past the last node.
    RL_HOST_DEVICE std::uint32_t operator[](int i) const
    {
        if (kind == Kind::Listed)
            return list.entries[i];
        if (kind == Kind::All)
            return views == 1 ? entryOf(i, 0) : entryOf(i % nodes, i / nodes);
        const std::uint32_t parent = list.entries[i >> fanOutBits];
        return entryOf(nodeOf(parent) * fanOut + (i & (fanOut - 1)), viewOf(parent));
    }
};

} // namespace rangeloom
