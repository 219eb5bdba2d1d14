// The projection for what the tuned kernels leave out: layers, beams with phases, and points whose column is
// given. Each layer takes one pass over the points, in which a pixel keeps the least key that lies beyond its
// key in the layer before.
#pragma once

#include "gpu/projection/ResolveStage.h"

namespace rangeloom {

template <class Sources>
struct AccumulateLayers {
    Sources sources;
    std::int64_t mostPoints; // of any one source
    Projection projection;
    KeyImages target; // an image for each layer of one source, or else for each source
    int layer;        // that is filled, once those before it are complete
};

// `above` is the same pixel in the layer before, if there is one.
template <class System>
RL_DEVICE void offerToLayer(Key* pixel, const Key* above, Key key, PointOrder order)
{
    if (depthOf(key) <= depthOf(System::atomicLoad(pixel)) && (!above || order.precedes(*above, key)))
        order.offer<System>(pixel, key);
}

template <class System, class Sources>
void execute(System& system, const AccumulateLayers<Sources>& stage)
{
    const int layer = stage.layer;
    if (stage.mostPoints == 0)
        return;
    forEachChunk(
        system, stage.target.images / stage.projection.layers, stage.mostPoints + stage.sources.padding(),
        [stage, layer] RL_DEVICE(int image, std::int64_t begin, std::int64_t end) {
            const auto source = stage.sources[image];
            Projection projection = stage.projection;
            projection.frame = source.frame;
            Key* keys = stage.target.keysOf(image + layer);
            std::uint32_t outside = 0, invalid = 0;
            for (std::int64_t i = begin; i < lesser(end, source.points.count + stage.sources.padding());
                 ++i) {
                const Hit hit = source.locate(projection, i);
                outside += hit.pixel == outsidePixel;
                invalid += hit.pixel == invalidPixel;
                const Key key = makeKey(hit.squaredRange, source.firstIndex + std::uint32_t(i));
                if (hit.pixel >= 0 && !stage.sources.leavesOut(int(i)))
                    offerToLayer<System>(keys + hit.pixel,
                                         layer == 0 ? nullptr : keys + hit.pixel - stage.target.pixels, key,
                                         stage.sources.order());
            }
            Counters& slot = stage.target.accumulateCounters(image)[begin % counterSlots];
            if (layer == 0 && outside > 0)
                System::atomicAdd(&slot.outside, outside);
            if (layer == 0 && invalid > 0)
                System::atomicAdd(&slot.invalid, invalid);
        });
}

RL_STAGE(AccumulateLayers<ResidentSource>);
RL_STAGE(AccumulateLayers<StridedSources>);

} // namespace rangeloom
