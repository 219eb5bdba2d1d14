// Chooses the scans that are asked about a point, and holds their images on the device.
#pragma once

#include "core/Geometry.h"
#include "gpu/cleaning/Evidence.h"
#include "gpu/runtime/DeviceArray.h"

#include <map>

namespace rangeloom {

// Scans are classified in batches of this many, which share their observers.
constexpr std::int64_t batchScans = 32;

// The scans that may see a point of those from `first` to `end`: all that stood within `apartM` of one.
// Where a stop or a slow walk puts very many in reach, it takes the nearest in time and an even share of the
// rest, so that the time stays linear in the scans.
std::vector<std::int64_t> observersFor(const std::vector<Pose>& poses, std::int64_t first, std::int64_t end,
                                       double apartM);

// The images of observers that fall out of reach make room for the next.
class ObserverPool {
public:
    explicit ObserverPool(Backend& backend) : m_backend(backend) {}

    // Lets go of all but `wanted`, which is in order. Returns those of them that are not yet held.
    std::vector<std::int64_t> retain(const std::vector<std::int64_t>& wanted);

    // Room for one more image.
    DeviceArray<VisibilityPixel>& add(std::int64_t scan);

    // Those held that stood within `apartM` of the scan, but for the scan itself.
    std::vector<Observer> seeing(const std::vector<Pose>& poses, std::int64_t scan, double apartM) const;

private:
    Backend& m_backend;
    std::map<std::int64_t, DeviceArray<VisibilityPixel>> m_held;
    std::vector<DeviceArray<VisibilityPixel>> m_spare;
};

} // namespace rangeloom
