// Opens a pose file that has no scans, as the places from which a map is to be seen.
#include "core/Limits.h"
#include "core/Text.h"
#include "pipeline/poses/SettlePoses.h"

namespace rangeloom {

Sequence openPoses(const Path& path, const ScanOptions& options)
{
    if (options.deskew || options.carrier)
        fail<UsageError>(
            "ScanOptions::deskew and ScanOptions::carrier are for scans, and do not go with poses alone");
    checkScanOptions(options);
    PoseOrigin origin{readPoses(path), {}, Pairing::By::Order, {}};
    if (origin.file.size() > limits::scans)
        throw FileError(path, fmt::format("it is past the limit of {} poses to see a map from",
                                          countText(limits::scans)));
    for (std::int64_t row = 0; row < origin.file.size(); ++row)
        origin.places.push_back(Between::just(row));
    // As they stand in the file, whatever their times: the rows are all parts of its one text.
    std::sort(origin.places.begin(), origin.places.end(), [&](const Between& a, const Between& b) {
        return origin.file.rows[a.from].data() < origin.file.rows[b.from].data();
    });

    ScanSource source;
    source.name = path.filename();
    source.hasOnlyPoses = true;
    source.reading = options.reading;
    source.trustsPoses = options.trustPoses;
    source.inputs = origin.file.inputs;
    for (std::int64_t index = 0; index < origin.file.size(); ++index)
        source.scanNames.push_back(numberedName(index));
    source.readPoints = [](std::int64_t, const Progress&) -> PointCloud {
        fail<UsageError>(
            "openPoses() gives no scans; its poses are only for exportDataset() with DatasetOptions::map");
    };
    takeLikeliestPoses(source, std::move(origin), options);
    return Sequence(source);
}

} // namespace rangeloom
