#include "pipeline/training/BatchProjector.h"

#include "core/Parallel.h"
#include "gpu/projection/CompareStage.h"
#include "pipeline/interface/ImageData.h"

namespace rangeloom {
namespace {

// The part of the view from scan `first` on, before which there are `pointsBefore` points.
BatchView partFrom(BatchView view, std::int64_t first, std::int64_t pointsBefore, std::int64_t pixels,
                   size_t planes)
{
    const auto advance = [](auto*& array, std::int64_t values) { array = array ? array + values : nullptr; };
    advance(view.images.range, first * pixels);
    advance(view.images.index, first * pixels);
    advance(view.images.xyz, 3 * first * pixels);
    advance(view.images.pixels, 2 * pointsBefore);
    advance(view.images.counts, first);
    advance(view.data, first * std::int64_t(planes) * pixels);
    advance(view.labels, first * pixels);
    return view;
}

bool isFieldChannel(const BatchScan& scan, const std::string& channel)
{
    return !isBuiltInChannel(channel) && !isMaskChannel(scan.fields(), channel);
}

} // namespace

BatchProjector::BatchProjector(const Context& context, const FittedSensor& sensor,
                               const ImageOptions& options, Survey survey)
    : m_sensor(sensor), m_options(options), m_survey(survey), m_views(context, sensor.model),
      m_clouds(context.backend()), m_classes(context.backend(), LabelTable::ToClasses),
      m_voter(context.backend()), m_floats(context.backend()), m_pixels(context.backend())
{
}

bool BatchProjector::readsInPlace(const BatchScan& scan) const
{
    const SensorModel& model = sensor();
    if ((scan.points().memory == Memory::Device) != m_views.backend.isCuda() || model.layers > 1 ||
        model.slideColumns > 0)
        return false;
    return m_survey == Survey::Never ? scan.hasPlainCoordinates()
                                     : model.beams.empty() && scan.needsNoSurvey();
}

bool BatchProjector::readsInPlace(const BatchScan& scan, const BatchRequest& request,
                                  const BatchView& out) const
{
    const auto isPlain = [&](const std::string& channel) {
        return !isFieldChannel(scan, channel) || scan.valuesOf(channel);
    };
    if (scan.points().memory == Memory::Device)
        return true;
    return readsInPlace(scan) && std::ranges::all_of(request.stack.channels, isPlain) &&
           (!out.labels || isPlain(labelChannel));
}

PointsView BatchProjector::viewOf(const BatchScan& scan) const
{
    PointsView view = scan.withIntensity();
    const StridedValues* ring = sensor().beams.empty() ? nullptr : scan.valuesOf("ring");
    if (!ring)
        return view;
    if (ring->kind == 'F' && ring->bytes == 8)
        fail<UsageError>("the field ring must be of integers or float32, not float64");
    view.ring = ring->first, view.ringStrideBytes = ring->stride;
    view.ringType = ring->kind == 'F'  ? RingType::Float32
                    : ring->bytes == 1 ? RingType::UInt8
                    : ring->bytes == 2 ? RingType::UInt16
                                       : RingType::Int32; // the low half of an int64 too
    m_views.checkRings(view);
    return view;
}

void BatchProjector::project(std::span<const BatchScan> scans, const BatchRequest& request,
                             const BatchView& out, const Progress& progress)
{
    m_classes.set(request.map);
    const bool showsLabels = out.labels || request.mapsLabelPlane();
    for (const BatchScan& scan : scans) {
        if (showsLabels && scan.points().memory == Memory::Host)
            m_classes.check(scan.requireValuesOf(labelChannel), scan.points().count);
    }
    // On the host, a few at a time, so that the work can be cancelled and finds its images in the cache.
    const size_t most = m_views.backend.isCuda() ? scans.size() : size_t(threadCount());
    std::int64_t pointsBefore = 0;
    for (size_t first = 0, end = 0; first < scans.size(); first = end) {
        progress.step("Projecting", double(first), double(scans.size()));
        while (end < std::min(scans.size(), first + most) && readsInPlace(scans[end], request, out))
            ++end;
        const BatchView part = partFrom(out, std::int64_t(first), pointsBefore, sensor().pixelsOfAllLayers(),
                                        request.planes.size());
        if (end > first)
            projectInPlace(scans.subspan(first, end - first), request, part);
        else
            projectSurveyed(scans[end++], request, part);
        for (size_t i = first; i < end; ++i)
            pointsBefore += scans[i].points().count;
    }
}

void BatchProjector::projectInPlace(std::span<const BatchScan> scans, const BatchRequest& request,
                                    const BatchView& out)
{
    std::vector<PointsView> views(scans.size());
    std::vector<Pose> poses(scans.size());
    std::ranges::transform(scans, views.begin(), [&](const BatchScan& scan) { return viewOf(scan); });
    std::ranges::transform(scans, poses.begin(), &BatchScan::statedPose);
    const bool hasIntensities =
        std::ranges::all_of(views, [](auto& view) { return view.intensity != nullptr; });

    // The projection writes the usual planes itself.
    const std::int64_t pixels = sensor().pixels(), count = std::ssize(scans);
    BatchView filled = out;
    ImagesView& images = filled.images;
    images.memory = views[0].memory;
    images.height = sensor().height;
    images.width = sensor().width;
    images.planeStride = out.data ? std::ssize(request.planes) * pixels : 0;
    std::vector<size_t> otherPlanes;
    for (size_t i = 0; i < request.planes.size(); ++i) {
        const std::string& name = request.planes[i].name;
        float** own = name == "range"                         ? &images.range
                      : name == "x"                           ? &images.x
                      : name == "y"                           ? &images.y
                      : name == "z"                           ? &images.z
                      : name == "intensity" && hasIntensities ? &images.intensity
                                                              : nullptr;
        if (own)
            *own = out.data + i * pixels;
        else
            otherPlanes.push_back(i);
        if (!own && lowered(request.stack.channels[request.planes[i].channel]) == "normal")
            images.normals = m_floats.resize(3 * count * pixels);
    }
    m_views.projectChecked(views, poses, images);

    const BatchPlanes planes{m_views.backend, scans, request, filled, m_classes.table()};
    for (const size_t plane : otherPlanes)
        planes.fill(plane);
    if (request.stack.empty || request.stack.normalises())
        planes.scale();
    if (out.labels)
        planes.fillLabels();
}

// As in place, except that a point whose ring has no row counts as invalid, and not as outside.
GivenPixels BatchProjector::statedRows(const BatchScan& scan) const
{
    const PointsView view = viewOf(scan);
    if (!view.ring)
        return {};
    const std::vector<std::int16_t> rowOfRing = rowsOfRings(sensor());
    const StridedRings rings{view.ring, view.ringStrideBytes, rowOfRing.data(), int(rowOfRing.size()),
                             view.ringType};
    const SharedArray<std::uint16_t> rows(blocksFor(view.count) * blockPoints, 0);
    for (std::int64_t i = 0; i < view.count; ++i)
        rows[i] = rings.rowOf(i) < 0 ? noReturnRow : std::uint16_t(rings.rowOf(i));
    return {rows};
}

HostImage BatchProjector::surveyedImage(const Cloud& cloud, const BatchScan& scan, const ImageParts& parts)
{
    m_clouds.load(cloud.data());
    m_options.pose = scan.pose;
    if (m_survey == Survey::Never)
        m_clouds.setView(ViewPlan{sensor(), scan.statedPose(), statedRows(scan)});
    else
        m_clouds.setView(m_sensor, m_options);
    return m_clouds.image(parts);
}

void BatchProjector::projectSurveyed(const BatchScan& scan, const BatchRequest& request, const BatchView& out)
{
    ImageParts parts = partsForChannels(request.stack.channels);
    parts.points |= out.labels || out.images.xyz;
    parts.pixels = out.images.pixels != nullptr;
    HostImage image = surveyedImage(scan.cloud(BatchScan::RingColumn::AlsoAsStated), scan, parts);
    if (request.map && (out.labels || request.mapsLabelPlane()))
        image = withClasses(image, *request.map);

    std::ranges::copy(image.index, out.images.index);
    if (out.images.range)
        std::ranges::copy(image.range, out.images.range);
    if (out.images.xyz)
        std::copy_n(image.xyz().data<float>(), 3 * image.range.size(), out.images.xyz);
    if (out.images.pixels)
        std::ranges::copy(image.pixels, out.images.pixels);
    if (out.images.counts)
        *out.images.counts = image.counts;
    if (out.data)
        stackChannels(image, request.stack, request.planes, out.data);
    if (!out.labels)
        return;
    const Field labels = image.channel(labelChannel).converted(Scalar::of<std::int64_t>());
    for (std::int64_t i = 0; i < labels.rows; ++i)
        out.labels[i] = image.index[i] < 0 ? request.labelOfEmptyPixels() : labels.data<std::int64_t>()[i];
}

RangeImage BatchProjector::imageOf(const BatchScan& scan)
{
    const Cloud cloud = scan.cloud();
    const HostImage image = surveyedImage(cloud, scan, {});
    ViewPlan plan = m_clouds.plan();
    plan.rowsReason = m_sensor.rowsReason;
    return RangeImage(std::make_unique<RangeImage::Data>(RangeImage::Data{image, plan, cloud.data()}));
}

void BatchProjector::labelPoints(std::span<const BatchScan> scans, const StridedValues& classes,
                                 const VoteRequest& request, std::int64_t* out, const Progress& progress)
{
    m_voter.prepare(request, sensor());
    const std::int64_t pixels = sensor().pixels();
    for (std::int64_t i = 0; i < std::ssize(scans); out += scans[i++].points().count) {
        progress.step("Voting", double(i), double(scans.size()));
        if (!readsInPlace(scans[i])) {
            const Cloud cloud = scans[i].cloud();
            m_voter.vote(surveyedImage(cloud, scans[i], {.pixels = true}), cloud.data(),
                         classes.from(i * pixels), out);
            continue;
        }
        const PointsView view = viewOf(scans[i]);
        const Pose pose = scans[i].statedPose();
        m_views.projectChecked({&view, 1}, {&pose, 1},
                               {.memory = view.memory,
                                .height = sensor().height,
                                .width = sensor().width,
                                .range = m_floats.resize(pixels),
                                .pixels = m_pixels.resize(2 * view.count)});
        m_voter.vote({.points = m_views.sources[0].points,
                      .frame = m_views.sources[0].frame,
                      .pixels = m_pixels.data(),
                      .range = m_floats.data(),
                      .classes = classes.from(i * pixels),
                      .out = out});
    }
}

void BatchProjector::residuals(std::span<const BatchScan> scans, std::span<const Pose> poses,
                               std::int64_t index, std::span<const std::int64_t> gaps, float* out)
{
    const PointsView own = viewOf(scans[index]);
    std::vector<PointsView> earlier(gaps.size(),
                                    {.memory = own.memory}); // empty before the first scan of all
    std::vector<Pose> seenFrom(gaps.size());
    for (size_t k = 0; k < gaps.size(); ++k) {
        const std::int64_t other = index - gaps[k];
        if (other < 0)
            continue;
        const bool moved = poses[other] != poses[index]; // if not, it keeps its rings too
        earlier[k] = moved ? scans[other].points() : viewOf(scans[other]);
        seenFrom[k] = moved ? poses[other].inverse() * poses[index] : Pose();
    }
    ImagesView images{own.memory, 1, sensor().height, sensor().width, m_floats.resize(sensor().pixels())};
    m_views.projectChecked({&own, 1}, {}, images);
    images.range = out;
    m_views.projectChecked(earlier, seenFrom, images);
    m_views.backend.run(RangesToResiduals{m_floats.data(), out, int(gaps.size()), int(sensor().pixels())});
}

} // namespace rangeloom
