#include "pipeline/poses/FindPoses.h"

#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "io/poses/PoseFile.h"

namespace rangeloom {
namespace {

constexpr const char* lioSamPoses = "transformations.pcd";
constexpr std::array<std::string_view, 7> poseWords{"pose",         "poses", "traj",       "trajectory",
                                                    "trajectories", "tum",   "groundtruth"};

bool mayHoldPoses(const std::string& name)
{
    const std::vector<FileFormat> formats = poseFormats();
    return std::ranges::any_of(poseWords, [&](auto word) { return name.find(word) != std::string::npos; }) &&
           std::ranges::any_of(formats, [&](const FileFormat& f) { return name.ends_with(f.extension); }) &&
           !name.ends_with(".pcd");
}

// A name such as "datum.txt" or "purpose.txt" only happens to hold one of the words; "alidarPose.csv" means
// it.
bool holdsPoses(const Path& file)
try {
    const std::string name = lowered(file.filename().string());
    if (const auto parts = words(name, " ._-0123456789");
        std::ranges::find_first_of(parts, poseWords) == parts.end())
        readPoses(file);
    return true;
} catch (const FileError&) {
    return false;
}

} // namespace

Path findPoseFile(const Path& scanFolder)
{
    const Path parent = (scanFolder / "..").lexically_normal();
    for (const Path& folder : {scanFolder, parent}) {
        for (const char* usual : {"poses.txt", "optimized_poses.txt"}) {
            if (Path file = entryNamed(folder, usual); isFile(file))
                return file;
        }
        std::vector<Path> found = entriesOf(folder, mayHoldPoses);
        std::erase_if(found, std::not_fn(holdsPoses));
        if (found.size() > 1)
            fail("both {} and {} may hold its poses; name one with ScanOptions::poses",
                 found[0].filename().string(), found[1].filename().string());
        if (!found.empty())
            return found[0];
        if (Path file = entryNamed(folder, lioSamPoses); isFile(file))
            return file;
    }
    for (const Path& folder : {parent, (parent / "..").lexically_normal()}) {
        if (Path oxts = entryNamed(folder, "oxts"); isFolder(oxts))
            return oxts;
    }
    return {};
}

void dropPoseClouds(std::vector<Path>& clouds, const Path& namedPoses)
{
    const auto isNamed = [&](const Path& cloud) {
        return cloud.filename() == namedPoses.filename() && isSamePlace(cloud, namedPoses);
    };
    const auto isPoses = [&](const Path& cloud) {
        return lowered(cloud.filename().string()) == lioSamPoses || isNamed(cloud);
    };
    std::erase_if(clouds, [&](const Path& cloud) { return isNamed(cloud) && extensionOf(cloud) != ".pcd"; });
    if (std::erase_if(clouds, isPoses) > 0)
        std::erase_if(clouds, [](const Path& cloud) { return !numberInName(cloud.stem().string()); });
}

} // namespace rangeloom
