// Chooses the scans that are asked about another, and holds their images on the device.
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "gpu/runtime/DeviceArray.h"
#include "pipeline/cleaning/SweepBends.h"

#include <map>

namespace rangeloom {

constexpr std::int64_t mostObservers = 64;

// Scans are classified in batches of this many, whose observers are held together.
constexpr std::int64_t batchScans = 16;

// For each scan from `first` to `end`, at most `mostObservers` of those that stood within `apartM` of it, in
// order: all the nearest in time, ever fewer of the farther ones, and a few from other passes by the place.
// They depend only on the poses, and neighbouring scans share most of them.
std::vector<std::vector<std::int64_t>> observersFor(const std::vector<Pose>& poses, std::int64_t first,
                                                    std::int64_t end, double apartM);

// The images of observers that are no longer asked make room for the next.
class ObserverPool {
public:
    explicit ObserverPool(Backend& backend) : m_backend(backend) {}

    // Lets go of all but those in `wanted`. Returns those of them that are not yet held.
    std::vector<std::int64_t> retain(const std::vector<std::vector<std::int64_t>>& wanted);

    // Room for one more image.
    DeviceArray<VisibilityPixel>& add(std::int64_t scan);

    // As GatherEvidence takes them. They must be held.
    std::vector<Observer> seeing(const std::vector<Pose>& poses, const std::vector<SweepMotion>& motions,
                                 std::int64_t scan, std::vector<std::int64_t> chosen) const;

private:
    Backend& m_backend;
    std::map<std::int64_t, DeviceArray<VisibilityPixel>> m_held;
    std::vector<DeviceArray<VisibilityPixel>> m_spare;
};

} // namespace rangeloom
