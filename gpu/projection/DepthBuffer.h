// Runs the projection's stages (clear, accumulate, resolve) and owns their working memory. Nothing is
// allocated unless the images or the cloud grow, and nothing waits for the backend unless it returns a
// result. The points, and the tables that a Projection refers to, must last until the image has been
// resolved.
#pragma once

#include "gpu/index/IndexTraversal.h"
#include "gpu/projection/ImageSources.h"
#include "gpu/projection/Normals.h"
#include "gpu/spatial/BoundedCloud.h"

namespace rangeloom {

struct Accumulate;

// Calls its argument with each piece of a cloud in turn, and with the index of the piece's first point. All
// but the last piece are whole blocks.
using PieceVisitor = std::function<void(const PointArrays& piece, std::int64_t first)>;
using CloudPieces = std::function<void(const PieceVisitor&)>;

class DepthBuffer {
public:
    explicit DepthBuffer(Backend& backend);

    // Clears, and accumulates one resident cloud. With its boxes, what cannot be seen is skipped.
    void project(const DeviceCloud& cloud, const Projection& projection);
    void project(const BoundedCloud& cloud, const Projection& projection, StridedFloats intensity = {});

    // An image from each of the frames, several at a time where that is quicker. After each such group it
    // calls `resolveGroup(first, count)`, in which resolve() gives the group's images.
    template <class ResolveGroup>
    void projectEach(const BoundedCloud& cloud, const Projection& projection,
                     std::span<const SensorFrame> frames, StridedFloats intensity,
                     const ResolveGroup& resolveGroup)
    {
        const std::int64_t most = mostViews(cloud, projection), count = std::ssize(frames);
        for (std::int64_t first = 0; first < count; first += most) {
            const std::int64_t views = std::min(most, count - first);
            projectGroup(cloud, projection, frames.subspan(first, views), intensity);
            resolveGroup(first, views);
        }
    }

    // A cloud that is never resident, so only the ranges, the indices and the counts can be resolved.
    void project(const CloudPieces& pieces, std::int64_t points, const Projection& projection);

    // Starts `images` empty images, which will take about `points` points each.
    void clear(const Projection& projection, int images, std::int64_t points);
    // Adds source i to image i. The sources are all of one precision, and all have rings or none has.
    // Fills `pixels` as resolve() would, but sooner.
    void accumulate(std::span<const ImageSource<StridedPoints>> sources, std::int32_t* pixels = nullptr);

    // Fills the arrays, which are in the backend's memory. Each layer is an image of theirs. `frames`, if
    // given, has one for each image.
    void resolve(const ImagesView& out, std::span<const ExactFrame> frames = {});

    // The rest is for a single image of a resident cloud.
    DepthImage image(int layer = 0) const
    {
        return {heldImage().points, m_projection, m_images.keysOf(layer), layer};
    }
    HeldImage heldImage(int layer = 0) const
    {
        return {m_resident.only.points, m_projection, m_images.keysOf(layer), layer};
    }

    // The place of each pixel's point, or -1. It waits for the backend.
    SharedArray<std::int32_t> places() const;

    // Zeroed slots, in which a stage that takes the place of resolve() counts the filled pixels.
    Counters* takeResolveCounters();

    struct Totals {
        Counts counts;
        ValueRange values;    // that the resolving stage counted
        double shareRead = 1; // of the points; less than all only with an index
    };
    // Of the image as last resolved. It waits for the backend.
    Totals totals() const;

private:
    void start(const Projection& projection, int images, std::int64_t points, int scratchCount);
    void setImages(const Projection& projection, int images, int copies);
    int mostViews(const BoundedCloud& cloud, const Projection& projection) const;
    void projectGroup(const BoundedCloud& cloud, const Projection& model, std::span<const SensorFrame> frames,
                      StridedFloats intensity);
    void setSource(const HeldPoints& points, StridedFloats intensity = {}, PointRange leftOut = {});
    void projectInFileOrder(const BoundedCloud& cloud, const Projection& projection, StridedFloats intensity);
    void accumulateResident(Accumulate stage);
    template <class Sources>
    void accumulateLayers(const Sources& sources);
    void mergeCopies();
    void zeroResolveCounters();

    Backend* m_backend;
    DeviceArray<Key> m_keys;
    DeviceArray<Counters> m_counters;
    DeviceArray<std::uint32_t> m_scratch;
    DeviceArray<ImageSource<StridedPoints>> m_table;
    DeviceArray<SensorFrame> m_frames;
    DeviceArray<ExactFrame> m_exactFrames;
    IndexTraversal m_traversal;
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
