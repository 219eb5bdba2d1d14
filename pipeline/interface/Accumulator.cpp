#include "core/Error.h"
#include "core/Limits.h"
#include "core/Text.h"
#include "pipeline/interface/ViewProjector.h"
#include "rangeloom/Projector.h"

namespace rangeloom {

struct Accumulator::Data : ViewProjector {
    using ViewProjector::ViewProjector;

    std::int64_t points = 0; // added since the last clear()
};

Accumulator::Accumulator(const Context& context, const SensorModel& sensor)
    : m_data(std::make_unique<Data>(context, sensor))
{
    m_data->requireOneLayer();
    clear();
}

Accumulator::Accumulator(Accumulator&&) noexcept = default;
Accumulator& Accumulator::operator=(Accumulator&&) noexcept = default;
Accumulator::~Accumulator() = default;

void Accumulator::clear()
{
    m_data->depth.clear(m_data->projection, 1, limits::points);
    m_data->points = 0;
}

void Accumulator::accumulate(const PointsView& points, const Pose& pose)
{
    m_data->check(points);
    pose.validate();
    if (m_data->points + points.count > limits::points)
        fail<UsageError>("one image holds at most {} points", countText(limits::points));
    ImageSource<StridedPoints> source = m_data->sourceOf(points, pose, 0);
    source.firstIndex = std::uint32_t(m_data->points);
    m_data->depth.accumulate({&source, 1});
    m_data->points += points.count;
}

void Accumulator::resolve(const ImagesView& image)
{
    checkView(image, 1, m_data->sensor, m_data->backend);
    if (image.xyz || image.x || image.y || image.z || image.intensity || image.normals || image.pixels)
        fail<UsageError>(
            "an Accumulator does not keep its points, so it fills only the range, the index and the counts");
    m_data->outputs.fill(image, 0, 1, 0, 0, [&](const ImagesView& part) { m_data->depth.resolve(part); });
}

} // namespace rangeloom
