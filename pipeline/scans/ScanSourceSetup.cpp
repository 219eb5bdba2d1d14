// The steps that every way of opening scans shares.
#include "core/Text.h"
#include "pipeline/scans/Carrier.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

namespace {

// "000000, 000005 to 000007"
std::string leftOutNote(const std::vector<std::string>& names, const std::vector<bool>& hasPose)
{
    constexpr size_t mostRuns = 12;
    std::vector<std::string> runs;
    std::int64_t count = 0;
    for (size_t first = 0, end = 0; first < names.size(); first = std::max(end, first + 1)) {
        for (end = first; end < names.size() && !hasPose[end];)
            ++end;
        count += std::int64_t(end - first);
        if (end > first + 2)
            runs.push_back(names[first] + " to " + names[end - 1]);
        else
            runs.insert(runs.end(), names.begin() + std::ptrdiff_t(first),
                        names.begin() + std::ptrdiff_t(end));
    }
    if (runs.size() > mostRuns) {
        runs.resize(mostRuns);
        runs.emplace_back("and more");
    }
    return fmt::format("left out {} with no pose: {}", counted(count, "scan"), joined(runs));
}

} // namespace

void ScanSource::takeOptions(const ScanOptions& options)
{
    reading = options.reading;
    if (std::error_code error;
        !reading.labels.empty() && !std::filesystem::exists(std::filesystem::status(reading.labels, error)))
        throw FileError(reading.labels, error.message());
    if (!reading.topic.empty() && !isRecorded())
        fail<UsageError>("ReadOptions::topic is for a recording, which {} is not", name);
    for (std::int64_t index = 0; index < size(); ++index) {
        if (const std::optional<Path> labels = labelsOf(index))
            inputs.push_back(*labels);
    }
    if ((carrier = options.carrier))
        checkCarrier(*carrier);
    trustsPoses = options.trustPoses;
    extrinsic = options.extrinsic.value_or(Pose());
}

void ScanSource::readFromStored()
{
    readPoints = [scans = stored, own = std::make_shared<const std::vector<std::int64_t>>(numbers)](
                     std::int64_t index, const Progress& progress) {
        return PointCloud::fromTable(scans->readChecked((*own)[index], progress));
    };
}

void ScanSource::leaveOut(const std::vector<bool>& hasPose)
{
    for (size_t i = 0; i < hasPose.size(); ++i) {
        if (!hasPose[i])
            leftOut.push_back(scanNames[i]);
    }
    if (leftOut.empty())
        return;
    notes.push_back(leftOutNote(scanNames, hasPose));
    const auto keepPosed = [&](auto& values) {
        const auto all = std::exchange(values, {});
        for (size_t i = 0; i < all.size(); ++i) {
            if (hasPose[i])
                values.push_back(all[i]);
        }
    };
    keepPosed(files);
    keepPosed(numbers);
    keepPosed(scanNames);
    keepPosed(timesS);
    if (stored)
        readFromStored();
}

} // namespace rangeloom
