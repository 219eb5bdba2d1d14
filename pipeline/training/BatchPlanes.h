// What a batch is to hold, and the planes of it that are filled after the projection, from its index.
#pragma once

#include "core/ChannelStack.h"
#include "gpu/training/PlanesStage.h"
#include "pipeline/training/BatchScan.h"
#include "pipeline/training/ResidentLabels.h"

namespace rangeloom {

// In the memory of the scans. `index` is required.
struct BatchView {
    ImagesView images;              // without its planes; with layers, each scan has as many images
    float* data = nullptr;          // B x planes x H x W
    std::int64_t* labels = nullptr; // B x H x W
};

struct BatchRequest {
    StackOptions stack;
    std::vector<Plane> planes;                   // planesOf() those options
    const LabelMap* map = nullptr;               // for `labels`, and for the channel "label"
    std::optional<std::int64_t> emptyLabel = {}; // by default the map's emptyClass(), or 0

    std::int64_t labelOfEmptyPixels() const { return emptyLabel.value_or(map ? map->emptyClass() : 0); }
    bool mapsLabelPlane() const { return map && std::ranges::count(planes, labelChannel, &Plane::name) > 0; }
};

// For scans that are read in place. `out` has its size and its planeStride, and its index has been resolved,
// as have its normals if a plane needs them.
struct BatchPlanes {
    Backend& backend;
    std::span<const BatchScan> scans;
    const BatchRequest& request;
    const BatchView& out;
    ClassTable classes;

    void fill(size_t plane) const; // its empty pixels get what HostImage::channel() has there
    void scale() const;            // all of them
    void fillLabels() const;
};

} // namespace rangeloom
