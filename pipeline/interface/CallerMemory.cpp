#include "pipeline/interface/CallerMemory.h"

#include "core/Error.h"
#include "core/Limits.h"
#include "core/Text.h"

#include <cstring>

namespace rangeloom {
namespace {

// A null pointer passes.
void checkPointer(const char* what, const void* pointer, size_t alignment, Memory memory,
                  const Backend& backend)
{
    if (!pointer)
        return;
    if (std::uintptr_t(pointer) % alignment != 0)
        fail<UsageError>("{} are not aligned to {} bytes", what, alignment);
    if (backend.canUse(pointer, memory))
        return;
    if (!backend.isCuda())
        fail<UsageError>("{} are in device memory, which needs a CUDA context", what);
    fail<UsageError>("{} are said to be in {} memory, but are not", what,
                     memory == Memory::Host ? "host" : "this GPU's");
}

} // namespace

void checkView(const PointsView& points, const Backend& backend)
{
    if (points.count < 0 || points.count > limits::points)
        fail<UsageError>("a view holds from 0 to {} points, not {}", countText(limits::points), points.count);
    if (points.count == 0)
        return;
    const int bytes = scalarOf(points).bytes;
    if (points.strideBytes % bytes != 0 || points.intensityStrideBytes % std::int64_t(sizeof(float)) != 0)
        fail<UsageError>("a stride is in bytes, and must be a multiple of the size of its values");
    // Otherwise one point's y would be the next one's x: the usual sign of a stride that counts values.
    const bool interleaved = static_cast<const char*>(points.x) + bytes == points.y;
    if (points.count > 1 && std::abs(points.strideBytes) < (interleaved ? 3 * bytes : bytes))
        fail<UsageError>("a stride is in bytes, and {} is less than one point takes", points.strideBytes);
    for (const void* axis : {points.x, points.y, points.z}) {
        if (!axis)
            fail<UsageError>("a view of {} points has a null pointer", points.count);
        checkPointer("the points", axis, bytes, points.memory, backend);
    }
    checkPointer("the intensities", points.intensity, sizeof(float), points.memory, backend);
}

void checkView(const ImagesView& view, std::int64_t images, const SensorModel& sensor, const Backend& backend)
{
    if (view.images < images || view.height != sensor.height || view.width != sensor.width)
        fail<UsageError>(
            "the view has room for {} of {} rows and {} columns, but the call makes {} of {} and {}",
            counted(view.images, "image"), view.height, view.width, images, sensor.height, sensor.width);
    for (const void* array : std::initializer_list<const void*>{view.range, view.index, view.xyz,
                                                                view.intensity, view.normals, view.pixels})
        checkPointer("the images", array, sizeof(float), view.memory, backend);
    checkPointer("the counts", view.counts, alignof(Counts), view.memory, backend);
}

Field copyStrided(const std::string& name, Scalar type, const void* first, std::int64_t count,
                  std::int64_t strideBytes)
{
    Field field = Field{name, type}.withRows(count);
    type.visit([&](auto zero) {
        for (std::int64_t i = 0; i < count; ++i)
            std::memcpy(field.data<decltype(zero)>() + i, static_cast<const char*>(first) + i * strideBytes,
                        sizeof(zero));
    });
    return field;
}

PointsView PointsStaging::reachable(const PointsView& points, size_t slot)
{
    if (points.memory == Memory::Device || !m_backend.isCuda())
        return points;
    while (m_copies.size() <= slot)
        m_copies.emplace_back(m_backend);
    // Only the values travel, whatever else the caller's structs hold.
    const Scalar type = scalarOf(points);
    std::byte* next = m_copies[slot].resize(points.count * (3 * type.bytes + (points.intensity ? 4 : 0)));
    const auto upload = [&](Scalar scalar, const void* first, std::int64_t strideBytes) {
        const Field values = copyStrided("", scalar, first, points.count, strideBytes);
        m_backend.upload(next, values.data(), values.bytes());
        return static_cast<const void*>(std::exchange(next, next + values.bytes()));
    };
    PointsView copy{Memory::Device,
                    points.precision,
                    upload(type, points.x, points.strideBytes),
                    upload(type, points.y, points.strideBytes),
                    upload(type, points.z, points.strideBytes),
                    points.count,
                    type.bytes};
    if (!points.intensity)
        return copy;
    return copy.withIntensity(
        static_cast<const float*>(upload(Scalar::of<float>(), points.intensity, points.intensityStrideBytes)),
        sizeof(float));
}

ImagesView ImagesStaging::prepare(const ImagesView& all, std::int64_t first, std::int64_t count,
                                  std::int64_t pointsBefore, std::int64_t points)
{
    const bool staged = all.memory == Memory::Host && m_backend.isCuda();
    m_pending.clear();
    // The part of one array: `size` values from `offset` on.
    const auto part = [&]<class T>(T* array, std::int64_t offset, std::int64_t size) -> T* {
        if (!array || !staged)
            return array ? array + offset : nullptr;
        if (m_arrays.size() == m_pending.size())
            m_arrays.emplace_back(m_backend);
        const std::int64_t bytes = size * std::int64_t(sizeof(T));
        m_pending.push_back({array + offset, m_arrays[m_pending.size()].resize(bytes), bytes});
        return static_cast<T*>(m_pending.back().from);
    };
    const std::int64_t before = first * all.height * all.width, pixels = count * all.height * all.width;
    return {.images = count,
            .height = all.height,
            .width = all.width,
            .range = part(all.range, before, pixels),
            .index = part(all.index, before, pixels),
            .xyz = part(all.xyz, 3 * before, 3 * pixels),
            .intensity = part(all.intensity, before, pixels),
            .normals = part(all.normals, 3 * before, 3 * pixels),
            .pixels = part(all.pixels, 2 * pointsBefore, 2 * points),
            .counts = part(all.counts, first, count)};
}

} // namespace rangeloom
