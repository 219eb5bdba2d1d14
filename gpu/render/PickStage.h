// Finds the point under the cursor.
#pragma once

#include "gpu/render/TexelsStage.h"

namespace rangeloom {

struct PickedPoint {
    int index; // -1 for none
    int pixel; // in the range image
    PointStatus status;
    Vec3 point;
};

// The point of a picture that lies closest to one of its pixels.
struct PickPoint {
    const Key* keys;
    int width, height, row, column;
    int pointPx, radiusPx;
    HeldImage sensor;
    PickedPoint* result;
};

template <class System>
void execute(System& system, const PickPoint& stage)
{
    system.forEach(1, [stage] RL_DEVICE(std::int64_t) {
        Key key = leastAround(stage.keys, stage.sensor.points.order, stage.width, stage.height, stage.row,
                              stage.column, stage.pointPx);
        for (int radius = 1; key == emptyKey && radius <= stage.radiusPx; radius *= 2)
            key = leastAround(stage.keys, stage.sensor.points.order, stage.width, stage.height, stage.row,
                              stage.column, stage.pointPx + 2 * radius);
        PickedPoint picked{stage.sensor.points.indexAt(indexOf(key)), outsidePixel, PointStatus::Invalid, {}};
        if (picked.index >= 0) {
            picked.point = stage.sensor.points[indexOf(key)];
            const Hit hit = locateAny(stage.sensor.projection, picked.point, picked.index);
            picked.pixel = hit.pixel;
            picked.status = statusOf(stage.sensor, hit, indexOf(key));
        }
        *stage.result = picked;
    });
}

RL_STAGE(PickPoint);

} // namespace rangeloom
