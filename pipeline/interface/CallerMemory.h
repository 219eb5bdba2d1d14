// Checks a caller's views, and copies them where the backend cannot reach their memory.
#pragma once

#include "core/PointCloud.h"
#include "gpu/runtime/DeviceArray.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

// These throw UsageError, so that a wrong view is an error and not a crash.
void checkView(const PointsView& points, const Backend& backend);
void checkView(const ImagesView& view, std::int64_t images, const SensorModel& sensor,
               const Backend& backend);

inline Scalar scalarOf(const PointsView& points)
{
    return points.precision == Precision::Float32 ? Scalar::of<float>() : Scalar::of<double>();
}

inline Scalar ringScalarOf(const PointsView& points)
{
    return points.ringType == RingType::UInt8    ? Scalar::of<std::uint8_t>()
           : points.ringType == RingType::UInt16 ? Scalar::of<std::uint16_t>()
           : points.ringType == RingType::Int32  ? Scalar::of<std::int32_t>()
                                                 : Scalar::of<float>();
}

// A dense copy of `count` values in host memory.
Field copyStrided(const std::string& name, Scalar type, const void* first, std::int64_t count,
                  std::int64_t strideBytes);

// Of points in host memory, with their intensities and rings.
PointCloud copyOfPoints(const PointsView& points, const std::optional<glm::dvec3>& origin = {});

void checkFieldName(const std::string& name); // throws UsageError

// Brings a batch's points to the backend's memory, unless they are there already.
class PointsStaging {
public:
    explicit PointsStaging(Backend& backend) : m_backend(backend) {}

    // The result is valid until the next call with the same `slot`.
    PointsView reachable(const PointsView& points, size_t slot);

private:
    Backend& m_backend;
    std::vector<DeviceArray<std::byte>> m_copies;
};

// Gives the backend somewhere to write a caller's images, and copies them back if that is not the caller's
// memory.
class ImagesStaging {
public:
    explicit ImagesStaging(Backend& backend) : m_backend(backend) {}

    // Calls `resolve` with a view of images `first` to `first + count` of `all`. Those show `points` points,
    // and the images before them `pointsBefore`.
    template <class Resolve>
    void fill(const ImagesView& all, std::int64_t first, std::int64_t count, std::int64_t pointsBefore,
              std::int64_t points, const Resolve& resolve)
    {
        resolve(prepare(all, first, count, pointsBefore, points));
        for (const Copy& copy : m_pending)
            m_backend.download(copy.to, copy.from, copy.bytes);
    }

private:
    struct Copy {
        void *to, *from;
        std::int64_t bytes;
    };

    ImagesView prepare(const ImagesView& all, std::int64_t first, std::int64_t count,
                       std::int64_t pointsBefore, std::int64_t points);

    Backend& m_backend;
    std::vector<DeviceArray<std::byte>> m_arrays;
    std::vector<Copy> m_pending;
};

} // namespace rangeloom
