#include "pipeline/poses/WritePoses.h"

#include "io/clouds/CloudFormats.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "io/poses/Kitti.h"
#include "io/poses/LioSam.h"
#include "pipeline/poses/PoseReading.h"

namespace rangeloom {
namespace {

bool isFrom(const ScanSource& scans, PoseFile::Kind kind)
{
    return scans.poseOrigin && scans.poseOrigin->file.kind == kind;
}

// Paired by time, the result has a row at the time of each scan, since those between were not refined.
// Otherwise every row keeps its place, which may be what pairs it.
std::string inOwnLayout(const ScanSource& scans, const PoseOrigin& origin)
{
    const PoseFile& file = origin.file;
    const bool isByTime = origin.pairedBy == Pairing::By::Time;
    std::vector<std::string> rows(file.rows.begin(), isByTime ? file.rows.begin() : file.rows.end());
    for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
        const Between& place = origin.places[scan];
        (isByTime ? rows.emplace_back() : rows[place.from]) =
            file.rewritten(place.nearest(), origin.reading.layout, origin.reading.toStored(scans.poses[scan]),
                           place.share != 0 ? std::optional(scans.timesS[scan]) : std::nullopt);
    }
    return std::string(file.head) + joined(rows, "\n") + "\n";
}

// Where scans were left out, each row starts with what pairs it: the number in the scan's name, or else its
// time.
std::string asKittiRows(const ScanSource& scans)
{
    const ScanKeys keys = scans.leftOut.empty() ? ScanKeys() : ScanKeys::ofNames(scans.files);
    const std::vector<double>& numbers = keys.numbers.empty() ? keys.stamps : keys.numbers;
    std::string text;
    if (!scans.leftOut.empty())
        text = fmt::format("# {} r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z\n",
                           numbers.empty() ? "time_s" : "index");
    for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
        if (!scans.leftOut.empty())
            text += fmt::format("{} ", (numbers.empty() ? scans.timesS : numbers).at(scan));
        text += kittiPoseLine(scans.poses[scan] * scans.extrinsic.inverse());
    }
    return text;
}

void writeAsLioSam(const ScanSource& scans, const PoseOrigin& origin, const Path& path)
{
    std::vector<std::pair<std::int64_t, Pose>> rows;
    for (std::int64_t scan = 0; scan < scans.size(); ++scan)
        rows.emplace_back(origin.places[scan].from, origin.reading.toStored(scans.poses[scan]));
    writeLioSamPoses(origin.file, rows, path);
}

} // namespace

void checkPosesOutput(const ScanSource& scans, const Path& path)
{
    scans.requirePoses();
    const bool suitsLioSam =
        isFrom(scans, PoseFile::Kind::LioSam) && extensionOf(path) == ".pcd" &&
        std::ranges::all_of(scans.poseOrigin->places, [](const Between& place) { return place.share == 0; });
    if (findCloudFormat(path) && !suitsLioSam)
        fail<UsageError>("{}: these poses are written as text; name a .txt", path.string());
    if (suitsLioSam)
        scans.checkCloudOutput(path);
    InputGuard(scans.inputs).check(path);
    OutputFile::checkWritable(path);
}

std::vector<std::string> writePoses(const ScanSource& part, const Path& path)
{
    checkPosesOutput(part, path);
    const ScanSource& scans = part.whole();
    std::vector<std::string> notes;
    if (findCloudFormat(path)) {
        writeAsLioSam(scans, *scans.poseOrigin, path);
    } else if (isFrom(scans, PoseFile::Kind::Text)) {
        writeText(path, inOwnLayout(scans, *scans.poseOrigin));
    } else {
        writeText(path, asKittiRows(scans));
        notes.push_back(fmt::format("the poses are written as KITTI's rows, of the {}",
                                    scans.extrinsic == Pose() ? "LiDAR" : "body"));
    }
    if (scans.poseOrigin && scans.poseOrigin->hasScansInWorld)
        notes.emplace_back(
            "these poses say where the sensor stood, and do not move scans that are in the world's frame; "
            "for that, the scans must be in the sensor's frame, or have their old poses as their VIEWPOINT");
    return notes;
}

} // namespace rangeloom
