#include "rangeloom/Projector.h"

#include "gpu/spatial/Gather.h"
#include "pipeline/interface/ImageData.h"
#include "pipeline/interface/MapData.h"
#include "pipeline/interface/ViewProjector.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

struct Projector::Data : ViewProjector {
    using ViewProjector::ViewProjector;

    void projectScans(std::span<const PointsView> scans, std::span<const Pose> poses, const ImagesView& out);
    void projectMap(const Map::Data& map, std::span<const Pose> poses, const ImagesView& out,
                    const Progress& progress = {});

    // An image with room for its ranges, indices and counts, and the view that fills them.
    std::pair<std::unique_ptr<RangeImage::Data>, ImagesView> newImage(const Pose& pose) const;

    std::vector<SensorFrame> frames; // of a map's views; kept so that no call allocates
    CloudProjector clouds{backend};
};

void Projector::Data::projectScans(std::span<const PointsView> scans, std::span<const Pose> poses,
                                   const ImagesView& out)
{
    requireOneLayer();
    validatePoses(poses, std::ssize(scans));
    checkView(out, std::ssize(scans), sensor, backend);
    for (const PointsView& scan : scans) {
        check(scan);
        if (out.intensity && !scan.intensity && scan.count > 0)
            fail<UsageError>("ImagesView::intensity needs PointsView::withIntensity");
    }
    projectChecked(scans, poses, out);
}

void Projector::Data::projectMap(const Map::Data& map, std::span<const Pose> poses, const ImagesView& out,
                                 const Progress& progress)
{
    requireOneLayer();
    // A finished map never changes, so any context on the same kind of memory may read it.
    const BoundedCloud& cloud = map.points;
    const Memory memory = map.context.isCuda() ? Memory::Device : Memory::Host;
    const void* held =
        cloud.index() ? cloud.index()->levels()[0].boxes : static_cast<const void*>(cloud.points().x);
    if (map.context.isCuda() != backend.isCuda() || !backend.canUse(held, memory))
        fail<UsageError>("the map is in the memory of another device than the projector's");
    checkView(out, std::ssize(poses), sensor, backend);
    if (out.intensity && !map.intensity().first && cloud.size() > 0)
        fail<UsageError>("ImagesView::intensity needs a map with intensities");
    std::for_each(poses.begin(), poses.end(), std::mem_fn(&Pose::validate));
    frames.resize(poses.size());
    for (size_t i = 0; i < poses.size(); ++i)
        frames[i] = frameOf(poses[i], cloud.origin());
    const bool isExact = needsExactFrames(out, poses);
    // Every point's pixel may have to be staged, which is too much for several views at once.
    const std::int64_t count = std::ssize(frames), perCall = out.pixels ? 1 : count;
    for (std::int64_t before = 0; before < count; before += perCall) {
        depth.projectEach(cloud, projection, std::span(frames).subspan(before, perCall), map.intensity(),
                          [&](std::int64_t first, std::int64_t views) {
                              progress.step("Projecting", double(before + first), double(count));
                              exactFrames.resize(isExact ? views : 0);
                              for (size_t k = 0; k < exactFrames.size(); ++k)
                                  exactFrames[k] = exactFrameOf(poses[before + first + k], cloud.origin());
                              outputs.fill(out, before + first, views, (before + first) * cloud.size(),
                                           views * cloud.size(),
                                           [&](const ImagesView& part) { depth.resolve(part, exactFrames); });
                          });
    }
}

std::pair<std::unique_ptr<RangeImage::Data>, ImagesView> Projector::Data::newImage(const Pose& pose) const
{
    auto data = std::make_unique<RangeImage::Data>();
    data->plan = {sensor, pose, {}, rowsOfGiven(sensor)};
    HostImage& image = data->image = {
        sensor, pose, {}, SharedArray<float>(sensor.pixels()), SharedArray<std::int32_t>(sensor.pixels())};
    ImagesView view = ImagesView::onHost(1, sensor.height, sensor.width);
    view.range = image.range.data();
    view.index = image.index.data();
    view.counts = &image.counts;
    return {std::move(data), view};
}

Projector::Projector(const Context& context, const SensorModel& sensor)
    : m_data(std::make_unique<Data>(context, sensor))
{
}
Projector::Projector(Projector&&) noexcept = default;
Projector& Projector::operator=(Projector&&) noexcept = default;
Projector::~Projector() = default;

const SensorModel& Projector::sensor() const
{
    return m_data->sensor;
}

RangeImage Projector::project(const PointsView& points, const Pose& pose)
{
    auto [data, view] = m_data->newImage(pose);
    project(points, pose, view);
    const ImageSource<StridedPoints>& source = m_data->sources[0];
    const Vec3& origin = source.points.origin;
    data->image.points = gatherToHost(m_data->backend, source.points, {origin.x, origin.y, origin.z},
                                      source.intensity, data->image.index);
    if (source.rings.first) { // the image's own points are one a pixel
        data->plan.rowsReason += ", matched to the points' rings";
        data->plan.given.rows = SharedArray<std::uint16_t>(blocksFor(sensor().pixels()) * blockPoints, 0);
        for (std::int64_t pixel = 0; pixel < sensor().pixels(); ++pixel)
            data->plan.given.rows[pixel] = std::uint16_t(pixel / sensor().width);
    }
    return RangeImage(std::move(data));
}

RangeImage Projector::project(const Map& map, const Pose& pose)
{
    auto [data, view] = m_data->newImage(pose);
    project(map, pose, view);
    data->cloud = map.m_data->cloud;
    if (const BoundedCloud& cloud = map.m_data->points; !data->cloud)
        data->image.points = gatherToHost(m_data->backend, cloud.points(), cloud.origin(),
                                          map.m_data->intensity(), m_data->depth.places());
    return RangeImage(std::move(data));
}

RangeImage Projector::project(const Cloud& cloud, const std::optional<Pose>& pose)
{
    return projectCloud(m_data->clouds, cloud, {.sensor = sensor(), .pose = pose});
}

void Projector::project(const PointsView& points, const Pose& pose, const ImagesView& image)
{
    m_data->projectScans({&points, 1}, {&pose, 1}, image);
}

void Projector::project(const Map& map, const Pose& pose, const ImagesView& image)
{
    m_data->projectMap(*map.m_data, {&pose, 1}, image);
}

void Projector::project(const Map& map, ListView<Pose> poses, const ImagesView& images,
                        const Progress& progress)
{
    m_data->projectMap(*map.m_data, {poses.begin(), poses.end()}, images, progress);
}

void Projector::projectBatch(ListView<PointsView> scans, const ImagesView& images)
{
    m_data->projectScans({scans.begin(), scans.end()}, {}, images);
}

void Projector::projectBatch(ListView<PointsView> scans, ListView<Pose> poses, const ImagesView& images)
{
    m_data->projectScans({scans.begin(), scans.end()}, {poses.begin(), poses.end()}, images);
}

} // namespace rangeloom
