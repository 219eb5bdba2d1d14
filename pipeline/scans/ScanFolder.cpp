#include "pipeline/scans/ScanFolder.h"

#include "io/clouds/CloudFile.h"
#include "io/files/Folder.h"
#include "io/poses/PoseFile.h"
#include "pipeline/poses/FindPoses.h"

#include <map>

namespace rangeloom {
namespace {

// Such as 000000.txt, 000001.txt and so on, which are alike in all else too.
std::string seriesOf(const Path& file)
{
    return joined(words(lowered(file.stem().string()), "0123456789._- "), "_") + "/" + extensionOf(file);
}

bool isNamedAsOther(const Path& file)
{
    constexpr std::array<std::string_view, 16> others{
        "pose",        "poses",    "traj",  "trajectory",  "trajectories", "tum",
        "groundtruth", "times",    "calib", "calibration", "timestamps",   "stamps",
        "imu",         "odometry", "gps",   "gnss"};
    const std::string name = lowered(file.stem().string());
    const std::vector<std::string_view> parts = words(name, " ._-0123456789");
    const bool namesPoints = std::ranges::any_of(parts, [](std::string_view word) {
        return word.starts_with("scan") || word.starts_with("cloud") || word.starts_with("point");
    });
    return std::ranges::find_first_of(parts, others) != parts.end() && !namesPoints;
}

// By the rotations in its first rows. Any three numbers could be angles, so those count only under titles. A
// normal with its curvature looks like a quaternion, but a series of long files is not one of trajectories.
bool startsAsPoses(const Path& path, bool isOfSeries)
try {
    const InputFile file(path);
    constexpr std::int64_t startBytes = 1 << 13,
                           linesOfMatrices = 12; // whole ones, of three lines or of four
    std::string text = withLineFeeds(std::string(withoutByteOrderMark(file.text(0, startBytes))));
    const bool isLong = file.size() > startBytes;
    if (isLong) {
        std::string_view rest = text;
        for (std::int64_t lines = std::ranges::count(text, '\n') / linesOfMatrices * linesOfMatrices;
             lines > 0; --lines)
            takeLine(rest);
        text.resize(text.size() - rest.size());
    }
    const PoseColumns columns = parsePoses(file.path(), text).columns;
    const PoseLayout::Rotation kind = columns.layouts[0].kind;
    return columns.isTitled || kind == PoseLayout::Rotation::Matrix ||
           (kind == PoseLayout::Rotation::Quaternion && !(isOfSeries && isLong));
} catch (const DataError&) {
    return false;
}

bool holdsCloud(const Path& path, bool isOfSeries)
{
    return !isNamedAsOther(path) && startsAsCloud(path) && !startsAsPoses(path, isOfSeries);
}

// A damaged scan must not hide its series, and is reported when it is read.
bool holdsClouds(const std::vector<Path>& series)
{
    const std::array asked{series.front(), series[series.size() / 2], series.back()};
    return isNamedAsCloud(series[0]) ||
           std::ranges::any_of(asked, [&](const Path& file) { return holdsCloud(file, series.size() > 1); });
}

// The formats in which SLAM systems save their scans, often beside a map or a table in another.
bool isUsualScan(const Path& file)
{
    const std::string extension = extensionOf(file);
    return extension == ".pcd" || extension == ".ply" || extension == ".bin";
}

// In the order in which they are looked into.
std::vector<Path> placesForScans(const Path& folder)
{
    std::vector<Path> places;
    for (const char* usual : {"velodyne", "scans", "pcd", "pcds"})
        places.push_back(entryNamed(folder, usual));
    places.push_back(folder);
    for (const Path& sensor : {entryNamed(folder, "velodyne_points"), folder}) // KITTI's raw data
        places.push_back(entryNamed(sensor, "data"));
    return places;
}

} // namespace

FolderScans scansIn(const Path& folder, const Path& namedPoses)
{
    FolderScans scans{cloudsIn(folder)};
    dropPoseClouds(scans.files, namedPoses);
    std::map<std::string, std::vector<Path>> series;
    std::set<Path> usualStems, certainStems;
    for (const Path& file : scans.files) {
        series[seriesOf(file)].push_back(file);
        if (isNamedAsCloud(file))
            certainStems.insert(file.stem());
        if (isUsualScan(file))
            usualStems.insert(file.stem());
    }
    std::erase_if(series, [&](const auto& each) { return !holdsClouds(each.second); });
    const bool hasNumberedScans = std::ranges::any_of(series, [](const auto& each) {
        return each.second.size() > 1 && numberInName(each.second[0].stem().string());
    });

    std::vector<std::string> strays;
    std::erase_if(scans.files, [&](const Path& file) {
        const auto own = series.find(seriesOf(file));
        if (own == series.end() || isUsualScan(file))
            return own == series.end();
        const bool isCompanion = (isNamedAsCloud(file) ? usualStems : certainStems).contains(file.stem());
        const bool isStray = hasNumberedScans && (!numberInName(file.stem().string()) ||
                                                  (own->second.size() == 1 && !isNamedAsCloud(file)));
        if (isCompanion || isStray)
            strays.push_back(file.filename());
        return isCompanion || isStray;
    });
    if (!strays.empty())
        scans.notes.push_back(
            fmt::format("'{}'{} not taken for {}, for lack of a number of {} own among the others; to read "
                        "{}, name the files",
                        printable(strays[0]),
                        strays.size() > 1 ? fmt::format(" and {} more are", strays.size() - 1) : " is",
                        strays.size() > 1 ? "scans" : "a scan", strays.size() > 1 ? "their" : "its",
                        strays.size() > 1 ? "them" : "it"));
    return scans;
}

FolderScans findScans(const Path& folder, const Path& namedPoses)
{
    // A lone table or survey gives way to usual scans in a later place.
    FolderScans found;
    std::vector<Path> searched;
    for (const Path& place : placesForScans(folder)) {
        searched.push_back(place);
        FolderScans scans = isFolder(place) ? scansIn(place, namedPoses) : FolderScans();
        scans.searched = searched;
        if (std::ranges::any_of(scans.files, isUsualScan))
            return scans;
        if (found.files.size() <= 1 && scans.files.size() > found.files.size())
            found = scans;
    }
    return found;
}

} // namespace rangeloom
