// What the public Projector and Accumulator, and the batches for training, share: one sensor model, and the
// working memory to project views with it.
#pragma once

#include "core/Error.h"
#include "core/Limits.h"
#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"
#include "pipeline/interface/CallerMemory.h"

namespace rangeloom {

// The row of each ring number, or -1. It is empty if the beams have no numbers.
std::vector<std::int16_t> rowsOfRings(const SensorModel& sensor);

ExactFrame exactFrameOf(const Pose& pose, const glm::dvec3& origin);

// At the origin, float32 is exact.
bool needsExactFrames(const ImagesView& out, std::span<const Pose> poses);

struct ViewProjector {
    ViewProjector(const Context& owner, const SensorModel& model)
        : context(owner), backend(owner.backend()), sensor(model), tables(backend), depth(backend),
          inputs(backend), outputs(backend), rowOfRing(backend)
    {
        sensor.validate();
        projection = tables.make(sensor, {}, {});
        if (const std::vector<std::int16_t> rows = rowsOfRings(sensor); !rows.empty())
            rowOfRing.assign(rows);
    }

    void requireOneLayer() const
    {
        if (sensor.layers > 1)
            fail<UsageError>(
                "a model with layers is for a Cloud; a PointsView or a Map needs SensorModel::layers of 1");
    }

    void check(const PointsView& view) const
    {
        checkView(view, backend);
        checkRings(view);
    }

    void checkRings(const PointsView& view) const
    {
        if (view.ring && !sensor.beams.empty() && rowOfRing.size() == 0)
            fail<UsageError>("PointsView::withRings needs a model whose beams have ring numbers: fit one to "
                             "such points with "
                             "rangeloom::fitSensor, or set each Beam::ring");
    }

    // Scan `slot` of a batch, as the stages take it. The view has been checked.
    ImageSource<StridedPoints> sourceOf(const PointsView& view, const Pose& pose, size_t slot)
    {
        // The points near the sensor matter most, so they are the ones that keep their precision.
        const Vec3 origin = toFloat(originNear(positionOf(pose)));
        const PointsView points = inputs.reachable(view, slot);
        return {.points = StridedPoints::of(points, origin),
                .intensity = {points.intensity, points.intensityStrideBytes},
                .frame = frameOf(pose, {origin.x, origin.y, origin.z}),
                .rings = {sensor.beams.empty() ? nullptr : points.ring, points.ringStrideBytes,
                          rowOfRing.data(), int(rowOfRing.size()), points.ringType}};
    }

    // An image of each scan, in a few launches. The views and the poses, if there are any, have been checked.
    void projectChecked(std::span<const PointsView> scans, std::span<const Pose> poses,
                        const ImagesView& out);
    size_t groupSize(std::span<const PointsView> scans) const;

    Context context; // first, so that it outlives the rest
    Backend& backend;
    SensorModel sensor;
    ProjectionTables tables;
    Projection projection{};
    DepthBuffer depth;
    PointsStaging inputs;
    ImagesStaging outputs;
    DeviceArray<std::int16_t> rowOfRing; // -1 for a number that no beam has

    // Of the last group of images; kept so that no call allocates.
    std::vector<ImageSource<StridedPoints>> sources;
    std::vector<ExactFrame> exactFrames;
};

} // namespace rangeloom
