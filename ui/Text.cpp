#include "ui/Text.h"

#include "core/Settings.h"

#include <QStringList>

namespace rangeloom {

QString qtMessage(std::string_view message)
{
    static constexpr Term terms[] = {
        {"ReadOptions::binFloats", "File > Open again with > Floats a point"},
        {"ReadOptions::topic", "File > Open again with > Another topic"},
        {"ReadOptions::labels", "File > Open again with > A label file"},
        {"ExportOptions::labelMap", "File > Open again with > The classes of a YAML"},
        {"ReadOptions::frame", "rangeloom project"},
        {"rangeloom::openScans", "File > Open"},
        {"rangeloom::unproject", "rangeloom unproject"},
        {"ScanOptions::poses", "File > Open again with > A pose file"},
        {"ScanOptions::trustPoses", "File > Open again with > Poses taken on trust"},
        {"ScanOptions::extrinsic", "File > Open again with > The LiDAR's place"},
        {"ScanOptions::deskew", "correcting sweeps for motion"},
        {"CleanOutput::MapAndScans", "\"Save the cleaned scans too\""},
        {"ScanOptions::carrier", "The carrier's box"},
        {"rangeloom::checkPoses", "The timeline"},
        {"rangeloom::align", "Snap to the map"},
        {"CleanThresholds::marginM", "Margin"},
        {"MergeOptions::origin", "rangeloom merge with the origin"},
        {"PoseFrame::Camera", "File > Open again with > Poses of the camera"},
        {"PoseFrame::Lidar", "File > Open again with > Poses of the lidar"},
        {"Sequence::frames", "fewer frames"},
        {"ImageOptions::sensor", "a Sensor"},
        {"ImageOptions::pose", "the Sensor pose"},
        {"ImageOptions::height", "Height"},
        {"ImageOptions::fovUpDeg", "Top"},
        {"ImageOptions::fovDownDeg", "Bottom"},
        {"ImageOptions::width", "Width"},
        {"ImageOptions::fovLeftDeg", "Left"},
        {"ImageOptions::fovRightDeg", "Right"},
        {"ImageOptions::layers", "Layers"},
        {"ImageOptions::lossless", "Lossless"},
        {"DatasetOptions::skipExisting", "Resume"},
        {"Rows::Beams", "Rows: beams"},
        {"Outside::Clamp", "Outside: clamp"},
        {"ExportOptions::colormap", "a colour map"},
        {"ExportOptions::limits", "the colour scale"},
    };
    return qt(translated(message, terms));
}

QString nameFilter(const QString& title, const std::vector<FileFormat>& formats)
{
    QStringList patterns;
    for (const FileFormat& format : formats)
        patterns << "*" + qt(format.extension);
    return QString("%1 (%2)").arg(title, patterns.join(' '));
}

} // namespace rangeloom
