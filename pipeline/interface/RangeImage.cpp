#include "rangeloom/RangeImage.h"

#include "core/HoleFilling.h"
#include "io/images/ImageFile.h"
#include "pipeline/interface/ImageData.h"

namespace rangeloom {

HostImage RangeImage::Data::with(const ImageParts& parts) const
{
    HostImage result = image;
    if (parts.points && cloud)
        result.points = cloud->gathered(image.index);
    const ImageParts computed{.normals = parts.normals, .pixels = parts.pixels && cloud};
    if (computed.normals || computed.pixels) {
        // The CPU gives the same bits, and the pixels' own points give the same normals as the whole cloud.
        const auto cpu = makeCpuBackend();
        CloudProjector projector(*cpu);
        projector.load(cloud ? *cloud : image.points);
        projector.setView(plan);
        const HostImage again = projector.image(computed);
        result.normals = again.normals;
        result.pixels = again.pixels;
    }
    return filledRange.empty() ? result : withHolesFilled(result);
}

std::vector<std::int64_t> RangeImage::Data::labelPoints(const StridedValues& classes,
                                                        const VoteRequest& request) const
{
    std::vector<std::int64_t> labels(cloud.value().size);
    const auto cpu = makeCpuBackend();
    Voter voter(*cpu);
    voter.prepare(request, image.model);
    HostImage measured = image; // invented pixels have no say
    measured.pixels = with({.pixels = true}).pixels;
    voter.vote(measured, *cloud, classes, labels.data());
    return labels;
}

RangeImage::RangeImage(std::unique_ptr<Data> data) : m_data(std::move(data)) {}
RangeImage::RangeImage(RangeImage&&) noexcept = default;
RangeImage& RangeImage::operator=(RangeImage&&) noexcept = default;
RangeImage::~RangeImage() = default;

const SensorModel& RangeImage::sensor() const
{
    return m_data->image.model;
}

const Pose& RangeImage::pose() const
{
    return m_data->image.pose;
}

const Counts& RangeImage::counts() const
{
    return m_data->image.counts;
}

const float* RangeImage::range() const
{
    return (m_data->filledRange.empty() ? m_data->image.range : m_data->filledRange).data();
}

const std::int32_t* RangeImage::index() const
{
    return m_data->image.index.data();
}

std::vector<float> RangeImage::channel(const std::string& name) const
{
    return m_data->with(partsForChannels({name})).channel(name).values<float>();
}

std::vector<std::int32_t> RangeImage::pixels() const
{
    if (!m_data->cloud)
        fail<UsageError>("an image of a PointsView, or of a Map of one, has not kept its points; "
                         "ImagesView::pixels gives their pixels");
    const SharedArray<std::int32_t> pixels = m_data->with({.pixels = true}).pixels;
    return {pixels.begin(), pixels.end()};
}

std::vector<std::int64_t> RangeImage::labelPoints(ListView<std::int32_t> classes, const VoteOptions& vote,
                                                  const std::optional<LabelMap>& map) const
{
    if (!m_data->cloud)
        fail<UsageError>("an image of a PointsView, or of a Map of one, has not kept its points");
    if (classes.end() - classes.begin() != sensor().pixels())
        fail<UsageError>("the image has {} pixels, and needs a class for each; not {}", sensor().pixels(),
                         classes.end() - classes.begin());
    return m_data->labelPoints(StridedValues::dense(classes.begin()), {vote, map ? &*map : nullptr});
}

Cloud RangeImage::points() const
{
    const HostImage whole = m_data->with({.points = true});
    const SharedArray<std::int32_t> measured =
        indicesWhere(whole.index.size(), [&](std::int64_t i) { return whole.index[i] >= 0; });
    PointCloud points = whole.points;
    addUnique(points.fields, whole.channel("index"));
    points = points.gathered(measured);
    points.viewpoint = pose();
    return Cloud(points);
}

RangeImage RangeImage::filled() const
{
    auto data = std::make_unique<Data>(*m_data);
    data->filledRange = withHolesFilled(data->image).range;
    return RangeImage(std::move(data));
}

const std::string& RangeImage::rowsReason() const
{
    return m_data->plan.rowsReason;
}

const std::vector<std::string>& RangeImage::notes() const
{
    return m_data->plan.notes;
}

std::vector<std::string> RangeImage::write(const Path& path, const ExportOptions& options) const
{
    const HostImage image = m_data->with(partsToExport(imageFormatOf(path), options));
    requireExportedChannel(image.points.fields, options); // or the fault would be blamed on the file
    return writeImage(path, image, options);
}

RangeImage projectCloud(CloudProjector& projector, const Cloud& cloud, const ImageOptions& options)
{
    projector.load(cloud.data());
    projector.setView(options);
    return RangeImage(std::make_unique<RangeImage::Data>(
        RangeImage::Data{projector.image(), projector.plan(), cloud.data()}));
}

RangeImage project(const Cloud& cloud, const ImageOptions& options, const Context& context)
{
    CloudProjector projector(context.backend());
    return projectCloud(projector, cloud, options);
}

SensorModel fitSensor(const Cloud& cloud, const ImageOptions& options)
{
    const auto cpu = makeCpuBackend();
    LoadedCloud loaded(*cpu);
    loaded.load(cloud.data());
    return ViewPlanner(loaded).plan(options).model;
}

Cloud unproject(const Path& image)
{
    return Cloud(PointCloud::fromTable(readImagePoints(image)));
}

} // namespace rangeloom
