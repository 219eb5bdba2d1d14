#include "app/Flags.h"

#include "core/Settings.h"

namespace rangeloom {
namespace {

constexpr Term flags[] = {
    {"BackendChoice", "--backend"},
    {"SceneSpec::points", "--random"},
    {"FlightPath", "--fly"},
    {"SceneSpec::seed", "--seed"},
    {"SceneSpec::scene", "--scene"},
    {"DriveSpec::scans", "--drive"},
    {"DriveSpec::site", "--site"},
    {"DriveSpec::lidar", "--lidar"},
    {"DriveSpec::speedMps", "--speed"},
    {"ReadOptions::binFloats", "--bin-floats"},
    {"ReadOptions::labels", "--labels"},
    {"ReadOptions::topic", "--topic"},
    {"ReadOptions::frame", "--frames A:A+1"},
    {"rangeloom::openScans", "a folder as the output"},
    {"CleanOptions::format", "--format"},
    {"rangeloom::unproject", "rangeloom unproject"},
    {"ScanOptions::poses", "--poses"},
    {"ScanOptions::poseFrame", "--poses-in"},
    {"ScanOptions::extrinsic", "--extrinsic"},
    {"ScanOptions::trustPoses", "--trust-poses"},
    {"ScanOptions::deskew", "--deskew"},
    {"CleanOutput::MapAndScans", "--scans"},
    {"ScanOptions::carrier", "--carrier"},
    {"rangeloom::checkPoses", "rangeloom check"},
    {"rangeloom::align", "rangeloom align"},
    {"MergeOptions::marginM", "--margin"},
    {"MergeOptions::origin", "--origin"},
    {"PoseFrame::Camera", "--poses-in camera"},
    {"PoseFrame::Lidar", "--poses-in lidar"},
    {"Sequence::frames", "--frames"},
    {"ImageOptions::width", "--width"},
    {"ImageOptions::height", "--height"},
    {"ImageOptions::fovUpDeg", "--fov-up"},
    {"ImageOptions::fovDownDeg", "--fov-down"},
    {"ImageOptions::fovLeftDeg", "--fov-left"},
    {"ImageOptions::fovRightDeg", "--fov-right"},
    {"ImageOptions::layers", "--layers"},
    {"ImageOptions::lossless", "--lossless"},
    {"ImageOptions::minRangeM", "--min-range"},
    {"ImageOptions::maxRangeM", "--max-range"},
    {"ImageOptions::outside", "--outside"},
    {"Outside::Clamp", "--outside clamp"},
    {"ImageOptions::rows", "--rows"},
    {"Rows::Beams", "--rows beams"},
    {"ImageOptions::sensor", "--sensor"},
    {"ImageOptions::pose", "--pose"},
    {"ExportOptions::channel", "--channel"},
    {"ExportOptions::colormap", "--colormap"},
    {"ExportOptions::limits", "--limits"},
    {"ExportOptions::empty", "--empty"},
    {"ExportOptions::unitM", "--unit"},
    {"ExportOptions::fill", "--fill"},
    {"ExportOptions::means", "--mean"},
    {"ExportOptions::deviations", "--std"},
    {"ExportOptions::labelMap", "--label-map"},
    {"VoteOptions::neighbours", "--neighbours"},
    {"VoteOptions::window", "--window"},
    {"VoteOptions::sigma", "--sigma"},
    {"VoteOptions::cutoffM", "--cutoff"},
    {"DatasetOptions::format", "--format"},
    {"DatasetOptions::view", "--view"},
    {"SequenceView::Map", "--view map"},
    {"SequenceView::Difference", "--view difference"},
    {"SequenceView::Residual", "--view residual"},
    {"DatasetOptions::gaps", "--gap"},
    {"DatasetOptions::skipExisting", "--skip-existing"},
    {"DatasetOptions::map", "--map"},
    {"DatasetOptions::saveSensor", "--save-sensor"},
    {"MergeOptions::voxelM", "--voxel"},
    {"CleanThresholds::marginM", "--margin"},
    {"CleanThresholds::reachM", "--reach"},
    {"CleanThresholds::votePercent", "--vote"},
    {"ClipBox", "--clip"},
    {"Source::predictions", "--predictions"},
    {"FigureOptions::camera", "--camera"},
    {"FigureOptions::views", "--show"},
    {"FigureOptions::size", "--size"},
    {"FigureOptions::background", "--background"},
    {"FigureOptions::decorations", "--without"},
    {"FigureOptions::pointPx", "--point-size"},
    {"FigureOptions::isFlat", "--flat"},
    {"FigureOptions::imageColormap", "--image-colormap"},
    {"FigureOptions::imageLimits", "--image-limits"},
    {"FigureOptions::imagePart", "--image-part"},
    {"FigureOptions::differenceLimitM", "--difference"},
    {"LiveRequest::imageChannel", "--image-channel"},
    {"LiveRequest::layer", "--layer"},
    {"LiveRequest::scan", "--scan"},
    {"LiveRequest::examinedClass", "--errors-of"},
    {"Edits::clipsImage", "--clip-image"},
    {"Edits::measurements", "--measure"},
    {"Edits::hiddenClasses", "--hide-classes"},
    {"BenchOptions::mostPoints", "--max-points"},
    {"BenchOptions::sizes", "--sizes"},
    {"BenchOptions::clouds", "--clouds"},
};

} // namespace

std::string flagFor(std::string_view name)
{
    std::string flag = inFlags(name);
    if (!flag.starts_with("--"))
        throw std::logic_error(fmt::format("the option {} has no flag", name));
    return flag;
}

std::string inFlags(std::string_view message)
{
    return translated(message, flags);
}

} // namespace rangeloom
