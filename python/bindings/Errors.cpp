#include "python/bindings/Errors.h"

#include "core/Settings.h"

namespace rangeloom::python {
namespace {

constexpr Term keywords[] = {
    {"BackendChoice", "backend"},
    {"ReadOptions::binFloats", "bin_floats"},
    {"ReadOptions::labels", "labels"},
    {"ReadOptions::topic", "topic"},
    {"ReadOptions::frame", "read(frame=...)"},
    {"rangeloom::openScans", "rangeloom.Sequence"},
    {"CleanOptions::format", "format"},
    {"rangeloom::unproject", "rangeloom.unproject"},
    {"ScanOptions::poses", "poses"},
    {"ScanOptions::poseFrame", "poses_in"},
    {"ScanOptions::extrinsic", "extrinsic"},
    {"ScanOptions::trustPoses", "trust_poses=True"},
    {"ScanOptions::deskew", "deskew=True"},
    {"ScanOptions::carrier", "carrier"},
    {"ClipBox", "clip"},
    {"PoseFrame::Camera", "poses_in='camera'"},
    {"PoseFrame::Lidar", "poses_in='lidar'"},
    {"Sequence::frames", "the slice"},
    {"rangeloom::checkPoses", "rangeloom.check"},
    {"rangeloom::align", "rangeloom.align"},
    {"rangeloom::fitSensor", "rangeloom.fit_sensor"},
    {"PointsView::withRings", "the field ring"},
    {"Beam::ring", "beam's ring"},
    {"SensorModel::layers", "layers"},
    {"ImagesView::intensity", "the extra 'intensity'"},
    {"ImageOptions::width", "width"},
    {"ImageOptions::height", "height"},
    {"ImageOptions::fovUpDeg", "fov_up"},
    {"ImageOptions::fovDownDeg", "fov_down"},
    {"ImageOptions::fovLeftDeg", "fov_left"},
    {"ImageOptions::fovRightDeg", "fov_right"},
    {"ImageOptions::layers", "layers"},
    {"ImageOptions::lossless", "lossless=True"},
    {"ImageOptions::minRangeM", "min_range"},
    {"ImageOptions::maxRangeM", "max_range"},
    {"ImageOptions::outside", "outside"},
    {"Outside::Clamp", "outside='clamp'"},
    {"ImageOptions::rows", "rows"},
    {"Rows::Beams", "rows='beams'"},
    {"ImageOptions::sensor", "sensor"},
    {"ImageOptions::pose", "pose"},
    {"ExportOptions::channel", "channel"},
    {"ExportOptions::colormap", "colormap"},
    {"ExportOptions::limits", "limits"},
    {"ExportOptions::empty", "empty"},
    {"ExportOptions::unitM", "unit"},
    {"ExportOptions::fill", "fill=True"},
    {"ExportOptions::means", "mean"},
    {"ExportOptions::deviations", "std"},
    {"ExportOptions::labelMap", "label_map"},
    {"VoteOptions::neighbours", "neighbours"},
    {"VoteOptions::window", "window"},
    {"VoteOptions::sigma", "sigma"},
    {"VoteOptions::cutoffM", "cutoff"},
    {"DatasetOptions::format", "format"},
    {"DatasetOptions::view", "view"},
    {"SequenceView::Map", "view='map'"},
    {"SequenceView::Difference", "view='difference'"},
    {"SequenceView::Residual", "view='residual'"},
    {"DatasetOptions::gaps", "gap"},
    {"DatasetOptions::skipExisting", "skip_existing=True"},
    {"DatasetOptions::map", "map"},
    {"DatasetOptions::saveSensor", "save_sensor"},
    {"MergeOptions::voxelM", "voxel"},
    {"MergeOptions::marginM", "margin"},
    {"MergeOptions::origin", "origin"},
    {"CleanOutput::MapAndScans", "save_scans=True"},
    {"CleanThresholds::marginM", "margin"},
    {"CleanThresholds::reachM", "reach"},
    {"CleanThresholds::votePercent", "vote"},
};

const char* exceptionNameOf(const Error& error)
{
    if (const auto* ofFile = dynamic_cast<const FileError*>(&error)) {
        const std::string missing = std::generic_category().message(ENOENT);
        return std::string_view(ofFile->what()).ends_with(missing) ? "MissingFileError" : "FileError";
    }
    return dynamic_cast<const DataError*>(&error)     ? "DataError"
           : dynamic_cast<const UsageError*>(&error)  ? "UsageError"
           : dynamic_cast<const DeviceError*>(&error) ? "DeviceError"
           : dynamic_cast<const OutOfMemory*>(&error) ? "OutOfMemoryError"
                                                      : "Error";
}

} // namespace

void translateErrors()
{
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            const nb::object type = nb::module_::import_("rangeloom._errors").attr(exceptionNameOf(error));
            PyErr_SetObject(type.ptr(), toMessage(messageOf(error)).ptr());
        }
    });
}

nb::str toText(std::string_view bytes)
{
    PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape");
    if (!text)
        throw nb::python_error();
    return nb::steal<nb::str>(text);
}

std::string bytesOf(nb::handle text)
{
    if (!nb::isinstance<nb::str>(text))
        failType("a name must be a str, not {}", typeNameOf(text));
    if (Py_ssize_t size = 0; const char* plain = PyUnicode_AsUTF8AndSize(text.ptr(), &size))
        return {plain, size_t(size)};
    PyErr_Clear();
    const nb::bytes bytes(text.attr("encode")("utf-8", "surrogateescape"));
    return {bytes.c_str(), bytes.size()};
}

nb::str toMessage(std::string_view message)
{
    return toText(translated(message, keywords));
}

nb::list toMessages(const std::vector<std::string>& messages)
{
    nb::list list;
    for (const std::string& message : messages)
        list.append(toMessage(message));
    return list;
}

std::string typeNameOf(nb::handle object)
{
    return nb::inst_name(object).c_str();
}

} // namespace rangeloom::python
