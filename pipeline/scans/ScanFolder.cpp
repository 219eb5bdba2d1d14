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

// True if its first rows hold rotations. Any three numbers could be angles, so those count only under titles.
// A normal and its curvature can pass for a quaternion, so those do not count in a long file of a series.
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

using SeriesMap = std::map<std::string, std::vector<Path>>;

// A series is judged by a few of its files: a damaged scan must not hide the rest, and is reported when it is
// read.
SeriesMap seriesOfClouds(const std::vector<Path>& files)
{
    SeriesMap all;
    for (const Path& file : files)
        all[seriesOf(file)].push_back(file);
    for (auto& entry : all) {
        std::vector<Path>& series = entry.second;
        const Path usual = series[series.size() / 2];
        if (isNamedAsCloud(usual))
            continue;
        const auto isCloud = [&](const Path& file) { return holdsCloud(file, series.size() > 1); };
        if (std::ranges::none_of(std::array{series.front(), usual, series.back()}, isCloud))
            series.clear();
        else if (!startsAsPoses(usual, false)) // KITTI's 00.txt falls into the series of 000000.txt
            std::erase_if(series, [&](const Path& file) {
                return file.native().size() != usual.native().size() && startsAsPoses(file, false);
            });
    }
    return all;
}

// The formats in which SLAM systems save their scans, often beside a map or a table in another.
bool isUsualScan(const Path& file)
{
    const std::string extension = extensionOf(file);
    return extension == ".pcd" || extension == ".ply" || extension == ".bin";
}

// The clouds that go with a folder's scans and are none themselves: a map, or each scan's boxes or
// predictions.
class SideFiles {
public:
    SideFiles(const std::vector<Path>& clouds, const SeriesMap& series) : m_series(series)
    {
        for (const Path& file : clouds) {
            Certainty& best = m_certainties[file.stem()];
            best = std::max(best, certaintyOf(file));
        }
        m_hasCertainScans = std::ranges::count_if(clouds, isNamedAsCloud) > 1;
        for (const auto& [name, files] : series) {
            if (files.size() > 1 && numberInName(files[0].stem().string()))
                m_numberedFormats.insert(extensionOf(files[0]));
        }
    }

    bool contains(const Path& file) const
    {
        const Certainty certainty = certaintyOf(file);
        const std::string stem = file.stem();
        if (certainty == UsualScan)
            return false;
        if (m_certainties.at(stem) > certainty || (certainty == MayBeAnything && m_hasCertainScans))
            return true;
        if (m_numberedFormats.empty())
            return false;
        if (certainty == IsCloud)
            return !numberInName(stem) && !m_numberedFormats.contains(extensionOf(file));
        const size_t suffix = stem.find_last_of("_-.");
        return (suffix != std::string::npos && m_certainties.contains(stem.substr(0, suffix))) ||
               m_series.at(seriesOf(file)).size() == 1;
    }

private:
    enum Certainty { MayBeAnything, IsCloud, UsualScan };

    static Certainty certaintyOf(const Path& file)
    {
        return isUsualScan(file) ? UsualScan : isNamedAsCloud(file) ? IsCloud : MayBeAnything;
    }

    const SeriesMap& m_series;
    std::map<std::string, Certainty> m_certainties; // the greatest, by stem
    std::set<std::string> m_numberedFormats;
    bool m_hasCertainScans;
};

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
    const SeriesMap series = seriesOfClouds(scans.files);
    std::set<Path> clouds;
    for (const auto& [name, files] : series)
        clouds.insert(files.begin(), files.end());
    std::vector<std::string> passed;
    const bool mayBeText = std::ranges::none_of(clouds, isNamedAsCloud);
    std::erase_if(scans.files, [&](const Path& file) {
        if (mayBeText && isNamedAsOther(file) && startsAsCloud(file) && !startsAsPoses(file, false))
            passed.push_back(file.filename());
        return !clouds.contains(file);
    });

    const SideFiles sideFiles(scans.files, series);
    std::erase_if(scans.files, [&](const Path& file) {
        if (sideFiles.contains(file))
            passed.push_back(file.filename());
        return sideFiles.contains(file);
    });
    if (!passed.empty())
        scans.notes.push_back(fmt::format(
            "passed over '{}'{}, as what goes with scans and is none; to take such files too, name all the "
            "files in place of the folder",
            printable(passed[0]), passed.size() > 1 ? fmt::format(" and {} more", passed.size() - 1) : ""));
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
