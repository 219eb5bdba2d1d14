// Finds the point under the cursor.
#pragma once

#include "gpu/render/TexelsStage.h"

namespace rangeloom {

struct PickedPoint {
    int index; // -1 for none
    int pixel; // in the range image
    PointStatus status;
    Vec3 point;
    float depthM; // from the picture's camera or sensor
    int withinPx; // how far from the pixel it had to be looked for
};

// The point of a picture that lies closest to one of its pixels.
struct PickPoint {
    HeldImage picture, sensor;
    int row, column;
    int pointPx, radiusPx;
    PickedPoint* result;
};

template <class System>
void execute(System& system, const PickPoint& stage)
{
    system.forEach(1, [stage] RL_DEVICE(std::int64_t) {
        const HeldImage& picture = stage.picture;
        const auto within = [&](int radius) {
            return leastAround(picture.keys, picture.points.order, picture.projection.width,
                               picture.projection.height, stage.row, stage.column,
                               stage.pointPx + 2 * radius);
        };
        int radius = 0;
        Key key = within(radius);
        while (key == emptyKey && radius < stage.radiusPx)
            key = within(++radius);
        PickedPoint picked{picture.points.indexAt(indexOf(key)),
                           outsidePixel,
                           PointStatus::Invalid,
                           {},
                           rangeOf(key),
                           radius};
        if (picked.index >= 0) {
            picked.point = picture.points[indexOf(key)];
            const Hit hit = locateAny(stage.sensor.projection, picked.point, picked.index);
            picked.pixel = hit.pixel;
            picked.status = statusOf(stage.sensor, hit, picked.index);
        }
        *stage.result = picked;
    });
}

RL_STAGE(PickPoint);

} // namespace rangeloom
