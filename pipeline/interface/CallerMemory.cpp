#include "pipeline/interface/CallerMemory.h"

#include "core/Error.h"
#include "core/Limits.h"
#include "core/Text.h"

#include <array>
#include <cstring>
#include <span>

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

// The addresses that one strided array covers, and where they go in the copy on the device.
struct Span {
    Span(const void** pointer, std::int64_t count, std::int64_t strideBytes, std::int64_t valueBytes)
        : first(pointer)
    {
        const std::int64_t reach = (count - 1) * strideBytes;
        begin = std::intptr_t(*first) + std::min<std::int64_t>(reach, 0);
        end = begin + std::abs(reach) + valueBytes;
    }

    const void** first; // the view's pointer, which may be null
    std::intptr_t begin, end;
    std::intptr_t newFrom = 0; // what lies before this belongs to an earlier span too
    std::intptr_t shift = 0;   // from an address to its offset in the copy
};

// Places spans, which are in order, so that each keeps its alignment. Returns the size of the copy.
std::int64_t layOut(std::span<Span> spans)
{
    constexpr std::intptr_t alignment = 16;
    std::intptr_t covered = 0, shift = 0;
    for (Span& span : spans) {
        if (!*span.first)
            continue;
        if (span.begin > covered)
            shift -= (span.begin - covered) / alignment * alignment;
        span.shift = shift;
        span.newFrom = std::clamp(covered, span.begin, span.end);
        covered = std::max(covered, span.end);
    }
    return covered + shift;
}

} // namespace

void checkView(const PointsView& points, const Backend& backend)
{
    if (points.count < 0 || points.count > limits::points)
        fail<UsageError>("a view holds from 0 to {} points, not {}", countText(limits::points), points.count);
    if (points.count == 0)
        return;
    const int bytes = scalarOf(points).bytes;
    // Otherwise one point's y would be the next one's x: the usual sign of a stride that counts values.
    const bool interleaved = static_cast<const char*>(points.x) + bytes == points.y;
    if (points.count > 1 && std::abs(points.strideBytes) < (interleaved ? 3 * bytes : bytes))
        fail<UsageError>("a stride is in bytes, and {} is less than one point takes", points.strideBytes);
    for (const void* axis : {points.x, points.y, points.z}) {
        if (!axis)
            fail<UsageError>("a view of {} points has a null pointer", points.count);
        checkPointer("the points", axis, 1, points.memory, backend);
    }
    checkPointer("the intensities", points.intensity, 1, points.memory, backend);
    checkPointer("the rings", points.ring, 1, points.memory, backend);
    if ((points.intensity && std::abs(points.intensityStrideBytes) < std::int64_t(sizeof(float))) ||
        (points.ring && std::abs(points.ringStrideBytes) < ringScalarOf(points).bytes))
        fail<UsageError>("the intensities or the rings need their stride, in bytes");
}

void checkView(const ImagesView& view, std::int64_t images, const SensorModel& sensor, const Backend& backend)
{
    if (view.images < images || view.height != sensor.height || view.width != sensor.width)
        fail<UsageError>(
            "the view has room for {} of {} rows and {} columns, but the call makes {} of {} and {}",
            counted(view.images, "image"), view.height, view.width, images, sensor.height, sensor.width);
    if (view.planeStride != 0 && view.planeStride < sensor.pixels())
        fail<UsageError>("ImagesView::planeStride is {}, but one image has {} pixels", view.planeStride,
                         sensor.pixels());
    for (const void* array :
         std::initializer_list<const void*>{view.range, view.index, view.xyz, view.x, view.y, view.z,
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

PointCloud copyOfPoints(const PointsView& points, const std::optional<glm::dvec3>& origin)
{
    Table table{points.count};
    for (const auto& [name, first] :
         {std::pair("x", points.x), std::pair("y", points.y), std::pair("z", points.z)})
        table.fields.push_back(copyStrided(name, scalarOf(points), first, points.count, points.strideBytes));
    if (points.intensity)
        table.fields.push_back(copyStrided("intensity", Scalar::of<float>(), points.intensity, points.count,
                                           points.intensityStrideBytes));
    if (points.ring)
        table.fields.push_back(
            copyStrided("ring", ringScalarOf(points), points.ring, points.count, points.ringStrideBytes));
    return PointCloud::fromTable(table, origin);
}

void checkFieldName(const std::string& name)
{
    if (words(name).empty() || printable(name) != name)
        fail<UsageError>("a field's name is one line of text, not {}", excerpt(name));
}

PointsView PointsStaging::reachable(const PointsView& points, size_t slot)
{
    if (points.memory == Memory::Device || !m_backend.isCuda() || points.count == 0)
        return points;
    while (m_copies.size() <= slot)
        m_copies.emplace_back(m_backend);

    // The arrays travel as they lie, which is quicker than picking their values out. Those that are
    // interleaved overlap, and travel once.
    PointsView copy = points;
    const void* intensity = points.intensity;
    const int bytes = scalarOf(points).bytes;
    std::array spans{Span(&copy.x, points.count, points.strideBytes, bytes),
                     Span(&copy.y, points.count, points.strideBytes, bytes),
                     Span(&copy.z, points.count, points.strideBytes, bytes),
                     Span(&intensity, points.count, points.intensityStrideBytes, sizeof(float)),
                     Span(&copy.ring, points.count, points.ringStrideBytes, ringScalarOf(points).bytes)};
    std::sort(spans.begin(), spans.end(), [](const Span& a, const Span& b) { return a.begin < b.begin; });
    std::byte* const device = m_copies[slot].resize(layOut(spans));
    for (const Span& span : spans) {
        if (!*span.first)
            continue;
        const auto* host = static_cast<const std::byte*>(*span.first);
        const auto onDevice = [&](const std::byte* place) {
            return device + (std::intptr_t(place) + span.shift);
        };
        const std::byte* unsent = host + (span.newFrom - std::intptr_t(host));
        m_backend.upload(onDevice(unsent), unsent, span.end - span.newFrom);
        *span.first = onDevice(host);
    }
    copy.memory = Memory::Device;
    copy.intensity = static_cast<const float*>(intensity);
    return copy;
}

ImagesView ImagesStaging::prepare(const ImagesView& all, std::int64_t first, std::int64_t count,
                                  std::int64_t pointsBefore, std::int64_t points)
{
    const bool staged = all.memory == Memory::Host && m_backend.isCuda();
    m_pending.clear();
    size_t used = 0;
    // This call's part of one array: `runs` runs of `size` values, `stride` apart from `offset` on.
    const auto part = [&]<class T>(T* array, std::int64_t offset, std::int64_t size, std::int64_t runs = 1,
                                   std::int64_t stride = 0) -> T* {
        if (!array || !staged)
            return array ? array + offset : nullptr;
        if (m_arrays.size() == used)
            m_arrays.emplace_back(m_backend);
        const std::int64_t bytes = size * std::int64_t(sizeof(T));
        std::byte* dense = m_arrays[used++].resize(runs * bytes);
        for (std::int64_t run = 0; run < runs; ++run)
            m_pending.push_back({array + offset + run * stride, dense + run * bytes, bytes});
        return reinterpret_cast<T*>(dense);
    };
    const std::int64_t each = std::int64_t(all.height) * all.width, before = first * each,
                       pixels = count * each;
    const auto planes = [&](float* array) {
        return all.planeStride == 0 ? part(array, before, pixels)
                                    : part(array, first * all.planeStride, each, count, all.planeStride);
    };
    return {.images = count,
            .height = all.height,
            .width = all.width,
            .range = planes(all.range),
            .index = part(all.index, before, pixels),
            .xyz = part(all.xyz, 3 * before, 3 * pixels),
            .intensity = planes(all.intensity),
            .normals = part(all.normals, 3 * before, 3 * pixels),
            .pixels = part(all.pixels, 2 * pointsBefore, 2 * points),
            .counts = part(all.counts, first, count),
            .x = planes(all.x),
            .y = planes(all.y),
            .z = planes(all.z),
            .planeStride = staged ? 0 : all.planeStride};
}

} // namespace rangeloom
