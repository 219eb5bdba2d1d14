// What the public Projector and Accumulator share: one sensor model, and the working memory to project views
// with it.
#pragma once

#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"
#include "pipeline/interface/CallerMemory.h"

namespace rangeloom {

struct ViewProjector {
    ViewProjector(const Context& owner, const SensorModel& model)
        : context(owner), backend(owner.backend()), sensor(model), tables(backend), depth(backend),
          inputs(backend), outputs(backend)
    {
        sensor.validate();
        projection = tables.make(sensor, {}, {});
    }

    // Scan `slot` of a batch, as the stages take it. The view has been checked.
    ImageSource<StridedPoints> sourceOf(const PointsView& view, const Pose& pose, size_t slot)
    {
        // The points near the sensor matter most, so they are the ones that keep their precision.
        const Vec3 origin = toFloat(originNear(positionOf(pose)));
        const PointsView points = inputs.reachable(view, slot);
        return {StridedPoints::of(points, origin),
                {points.intensity, points.intensityStrideBytes},
                frameOf(pose, {origin.x, origin.y, origin.z})};
    }

    Context context; // first, so that it outlives the rest
    Backend& backend;
    SensorModel sensor;
    ProjectionTables tables;
    Projection projection{};
    DepthBuffer depth;
    PointsStaging inputs;
    ImagesStaging outputs;
};

} // namespace rangeloom
