// One call from a cloud to a range image on the host, and the files that hold one.
#pragma once

#include "rangeloom/Cloud.h"
#include "rangeloom/Context.h"
#include "rangeloom/Labels.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

// Auto gives a single sweep of a spinning LiDAR one row a beam, and any other cloud even rows.
enum class Rows { Auto, Uniform, Beams };

// What is asked of a range image. Whatever is unset is fitted to the data.
struct RANGELOOM_API ImageOptions {
    std::optional<int> width = {}, height = {};
    std::optional<double> fovUpDeg = {}, fovDownDeg = {}, minRangeM = {}, maxRangeM = {};
    std::optional<Outside> outside = {};
    Rows rows = Rows::Auto;
    std::optional<SensorModel> sensor = {}; // the options above override its values
    std::optional<Pose> pose =
        {}; // by default where a sweep's rings show it, else the cloud's viewpoint, else the origin
    std::optional<double> fovLeftDeg = {}, fovRightDeg = {};
    std::optional<int> layers = {};
    bool lossless = false; // gives every point of a sweep a pixel of its own

    bool operator==(const ImageOptions& other) const;
    bool operator!=(const ImageOptions& other) const { return !(*this == other); }
};

enum class Colormap { Turbo, Viridis, Magma, Grey, Diverging };

// The values at the two ends of a colour map.
struct ColourLimits {
    double low = 0;
    double high = 1;

    bool operator==(const ColourLimits& other) const { return low == other.low && high == other.high; }
    bool operator!=(const ColourLimits& other) const { return !(*this == other); }
};

// What goes into an image file.
struct ExportOptions {
    // Or x, y, z, index, normal, mask, or a field of the cloud. Several, with commas between, are stacked as
    // planes of float32.
    std::string channel = "range";
    std::optional<Colormap> colormap = {};   // makes a .png an 8-bit picture
    std::optional<ColourLimits> limits = {}; // of the colour map; by default those of the values
    std::optional<double> empty = {};        // the value of empty pixels, in a file of one channel
    std::optional<double> unitM = {}; // one step of a 16-bit .png; by default 1/256 m, or as the ranges need
    bool fill = false;                // closes small holes, and records which pixels were invented

    // Each plane becomes (value - mean) / deviation, and its empty pixels 0 unless `empty` is set. These have
    // no values, one for all, one for each channel, or one for each plane.
    std::vector<double> means = {}, deviations = {};

    std::optional<LabelMap> labelMap = {}; // turns the channel "label" into classes
};

// How far the points that come back from the ranges alone lie from the true ones.
struct RoundTripError {
    double meanM = 0;
    double maxM = 0;
};

// Owns its pixels, which are in host memory, layer after layer and row after row. The range and the index are
// there at once; anything else is computed when it is asked for. Once moved from, it may only be assigned to
// or destroyed.
class RANGELOOM_API RangeImage {
public:
    RangeImage(RangeImage&&) noexcept;
    RangeImage& operator=(RangeImage&&) noexcept;
    ~RangeImage();

    int width() const { return sensor().width; }
    int height() const { return sensor().height; }
    int layers() const { return sensor().layers; }
    const SensorModel& sensor() const;
    const Pose& pose() const;
    const Counts& counts() const;

    const float* range() const;        // -1 where empty
    const std::int32_t* index() const; // the place of each pixel's point in the cloud; -1 where empty

    // One of ExportOptions' channels, in the sensor's frame. "normal" has three values a pixel.
    std::vector<float> channel(const std::string& name) const;

    // The row and column of every point of the cloud, hidden ones too; -1 for those outside or invalid.
    // An image of a PointsView, or of a Map made from one, has not kept its points: it throws UsageError, and
    // its .npz has no `pixel`.
    std::vector<std::int32_t> pixels() const;

    // The point of each filled pixel, in the cloud's frame, with its fields and its "index".
    Cloud points() const;

    // The class of every point of the cloud, hidden ones too, from a class for each pixel. A point with no
    // pixel gets 0. With a map, they are turned back into its labels. Like pixels(), it needs a Cloud.
    std::vector<std::int64_t> labelPoints(ListView<std::int32_t> classes, const VoteOptions& vote = {},
                                          const std::optional<LabelMap>& map = {}) const;

    // This image with its small holes closed. The channel "fill_mask" is 1 where a pixel was invented, and
    // the index stays -1 there.
    RangeImage filled() const;

    const std::string& rowsReason() const;         // which rows were chosen, and why
    const std::vector<std::string>& notes() const; // such as that the sensor does not fit the points

    // In the format of the extension. Returns any notes on what was written.
    std::vector<std::string> write(const Path& path, const ExportOptions& options = {}) const;

    // For the library's own use.
    struct Data;
    explicit RangeImage(std::unique_ptr<Data> data);
    const Data& data() const { return *m_data; }

private:
    std::unique_ptr<Data> m_data;
};

// The image that `rangeloom project` makes. For many images of one sensor, a Projector is quicker.
RANGELOOM_API RangeImage project(const Cloud& cloud, const ImageOptions& options = {},
                                 const Context& context = Context::cpu());

// The model that project() would use.
RANGELOOM_API SensorModel fitSensor(const Cloud& cloud, const ImageOptions& options = {});

// One point for each pixel of an exported image that is not empty, in the frame of the original cloud.
RANGELOOM_API Cloud unproject(const Path& image);

// Those that RangeImage::write() and unproject() know.
RANGELOOM_API std::vector<FileFormat> imageFormats();

} // namespace rangeloom
