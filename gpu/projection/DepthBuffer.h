// Runs the projection's stages (clear, accumulate, resolve) and owns their working memory. Nothing is
// allocated unless the images or the cloud grow, and nothing waits for the backend unless it returns a
// result. The points, and the tables that a Projection refers to, must last until the image has been
// resolved.
#pragma once

#include "gpu/projection/ClearStage.h"
#include "gpu/projection/ImageSources.h"
#include "gpu/projection/Normals.h"
#include "gpu/spatial/BoundedCloud.h"

namespace rangeloom {

struct Accumulate;

class DepthBuffer {
public:
    explicit DepthBuffer(Backend& backend);

    // Clears, and accumulates one resident cloud. With its boxes, what cannot be seen is skipped.
    void project(const DeviceCloud& cloud, const Projection& projection);
    void project(const BoundedCloud& cloud, const Projection& projection, StridedFloats intensity = {});

    // Starts `images` empty images, which will take about `points` points each.
    void clear(const Projection& projection, int images, std::int64_t points);
    // Adds source i to image i. The sources are all of one precision, and all have rings or none has.
    void accumulate(std::span<const ImageSource<StridedPoints>> sources);

    // Fills the arrays, which are in the backend's memory. Each layer is an image of theirs.
    void resolve(const ImagesView& out);

    // The rest is for a single image of a resident cloud.
    DepthImage image(int layer = 0) const
    {
        return {m_resident.only.points, m_projection, m_images.keysOf(layer), layer};
    }

    // Zeroed slots, in which a stage that takes the place of resolve() counts the filled pixels.
    Counters* takeResolveCounters();

    struct Totals {
        Counts counts;
        ValueRange values; // that the resolving stage counted
    };
    // Of the image as last resolved. It waits for the backend.
    Totals totals() const;

private:
    void start(const Projection& projection, int images, std::int64_t points, int scratchCount);
    void run(Accumulate stage, int scratchCount, StridedFloats intensity);
    void mergeCopies();
    void zeroResolveCounters();

    Backend* m_backend;
    DeviceArray<Key> m_keys;
    DeviceArray<Counters> m_counters;
    DeviceArray<std::uint32_t> m_scratch;
    DeviceArray<ImageSource<StridedPoints>> m_table;
    DeviceArray<float> m_unwantedRanges; // for a caller who wants only one of the two
    DeviceArray<std::int32_t> m_unwantedIndices;

    Projection m_projection{};
    KeyImages m_images{};
    int m_teams = 1;
    bool m_isResident = false, m_countersAreUsed = false;
    ResidentSource m_resident{};
    StridedSources m_strided{};
    std::int64_t m_mostPoints = 0;
};

} // namespace rangeloom
