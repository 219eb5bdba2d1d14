#include "jobs/sequence/Comparison.h"

#include "gpu/Stage.h"
#include "io/CloudFile.h"
#include "jobs/sequence/Map.h"

namespace rl {
namespace {

// All that the images depend on but the options of the image, for a resumed run to compare.
std::string describeContent(const Sequence& sequence, const SequenceImageOptions& what)
{
    std::uint64_t checksum = 0;
    for (const Pose& pose : sequence.poses) {
        for (const double value : pose.rows())
            checksum = scramble(checksum, std::llround(1e4 * value));
    }
    return fmt::format("the scans {} to {} of {}, with poses of checksum {:08x}: --view {}{}{}",
                       sequence.scanNames.front(), sequence.scanNames.back(),
                       sequence.simulated ? sequence.name : placeName(sequence.inputs.at(0)),
                       std::uint32_t(checksum), settings::view.nameOf(what.view),
                       what.view == SequenceView::Residual ? fmt::format(" --gap {}", what.gap) : "",
                       what.map.empty() ? "" : " --map " + what.map.filename().string());
}

// The scan's image, with the comparison as its one field. A pixel without both is 0 in a residual, else NaN.
RangeImage compare(Projector& scan, Projector& other, SequenceView view)
{
    Backend& backend = scan.cloud().backend();
    RangeImage image = scan.image();
    other.project();
    DeviceArray<Texel> texels(backend);
    const bool residual = view == SequenceView::Residual;
    backend.run(Difference{scan.depth().image().keys, other.depth().image().keys, int(image.range.size()),
                           residual, texels.resize(image.range.size())});
    const Buffer<Texel> result = texels.download();
    const Buffer<float> values(result.size());
    for (std::int64_t i = 0; i < result.size(); ++i)
        values[i] = result[i].range >= 0 ? bitCast<float>(result[i].value) : residual ? 0 : NAN;
    image.points.fields = {Field::wrap(settings::view.nameOf(view), values)};
    return image;
}

} // namespace

SharedModel fitSequenceModel(const Sequence& sequence, const ImageOptions& options, const Progress& progress)
{
    const auto read = [&](std::int64_t i) { return inSensorFrame(sequence.read(i)); };
    ImageOptions fitted = options;
    fitted.pose.reset();
    return fitSharedModel(sequence.size(), read, fitted, progress);
}

DatasetSummary exportSequenceImages(const Sequence& sequence, const SequenceImageOptions& what,
                                    DatasetOptions options, BackendChoice choice, const Progress& progress)
{
    sequence.requirePoses();
    checkOptions(options.image);
    const bool residual = what.view == SequenceView::Residual,
               compares = residual || what.view == SequenceView::Difference;
    if (compares) {
        if (options.output.format == ImageFormat::Npz || options.output.format == ImageFormat::Pcd ||
            options.output.channel != "range")
            fail<UsageError>(
                "--view {} is one channel of its own: write it as npy, tif, or png with --colormap",
                settings::view.nameOf(what.view));
        options.output.channel = settings::view.nameOf(what.view);
    }
    options.inputs.insert(options.inputs.end(), sequence.inputs.begin(), sequence.inputs.end());
    options.inputs.push_back(what.map);
    const std::string content = describeContent(sequence, what);
    Dataset dataset(options, sequence.scanNames, content,
                    [&] { return fitSequenceModel(sequence, options.image, progress); });

    const ImageParts parts = options.output.parts();
    const PointCloud map =
        residual || what.view == SequenceView::Scan ? PointCloud::withSize(0)
        : what.map.empty()
            ? buildMap(sequence, parts.points && what.view == SequenceView::Map, INT64_MAX, progress).cloud
            : readCloud(what.map, {}, progress);
    const auto chosen = chooseBackend(choice, 3e-9 * double(map.size) * double(sequence.size()));
    Projector scan(*chosen.backend), other(*chosen.backend);
    other.load(map);
    const auto make = [&](std::int64_t i) {
        if (what.view == SequenceView::Scan) {
            scan.load(sequence.read(i));
            scan.aim(ImageOptions{.sensor = dataset.model()});
            return scan.image(parts);
        }
        if (!residual)
            other.aim(Plan{dataset.model(), sequence.poses[i]});
        if (what.view == SequenceView::Map)
            return other.image(parts);
        if (residual) {
            const std::int64_t before = std::max<std::int64_t>(0, i - what.gap);
            const PointCloud earlier = i >= what.gap ? sequence.read(before) : PointCloud::withSize(0);
            other.load(earlier);
            other.aim(Plan{dataset.model(), sequence.toWorld(before, earlier).inverse() * sequence.poses[i]});
        }
        scan.load(inSensorFrame(sequence.read(i)));
        scan.aim(Plan{dataset.model(), {}});
        RangeImage image = compare(scan, other, what.view);
        image.pose = sequence.poses[i];
        return image;
    };
    for (std::int64_t i = 0; i < sequence.size(); ++i)
        dataset.add(
            i, [&] { return make(i); }, progress);
    return dataset.summary();
}

} // namespace rl
