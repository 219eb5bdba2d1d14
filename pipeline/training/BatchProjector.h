// Makes what a network takes from a batch of scans, and takes its answer back to their points.
//
// A scan is read in place, in a few launches for the whole batch and without waiting, if it is on the GPU or
// if that gives the image that the commands would. Any other is copied and surveyed for its rings and its
// sensor's place, as a file is.
#pragma once

#include "core/ChannelStack.h"
#include "gpu/training/PlanesStage.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/interface/ViewProjector.h"
#include "pipeline/training/BatchScan.h"
#include "pipeline/training/Voter.h"

namespace rangeloom {

// Without a survey, the sensor stands where it is said to, and a point takes the row of the beam that its
// field "ring" names, or else of the nearest.
enum class Survey { WhereNeeded, Never };

// In the memory of the scans. `index` is required.
struct BatchView {
    ImagesView images;              // without its planes; with layers, each scan has as many images
    float* data = nullptr;          // B x planes x H x W
    std::int64_t* labels = nullptr; // B x H x W
};

struct BatchRequest {
    StackOptions stack;
    std::vector<Plane> planes;                   // planesOf() those options
    const LabelMap* map = nullptr;               // for `labels`, and for the channel "label"
    std::optional<std::int64_t> emptyLabel = {}; // by default the map's emptyClass(), or 0
};

// The model that the options give, or else the one that a data set of these scans, on the host, would have.
FittedSensor sensorForBatch(std::span<const BatchScan> scans, const ImageOptions& options,
                            const Progress& progress);

// Likewise, if no scan has to be seen for it.
std::optional<FittedSensor> sensorWithoutScans(const ImageOptions& options, Survey survey);

class BatchProjector {
public:
    // The options are those that the sensor was fitted under. Scans on the GPU need Survey::Never.
    BatchProjector(const Context& context, const FittedSensor& sensor, const ImageOptions& options,
                   Survey survey);

    const SensorModel& sensor() const { return m_sensor.model; }
    bool readsInPlace(const BatchScan& scan) const;

    void project(std::span<const BatchScan> scans, const BatchRequest& request, const BatchView& out,
                 const Progress& progress = {});

    // `classes` has an image for each scan, and `out` gets a value for each point, scan after scan.
    void labelPoints(std::span<const BatchScan> scans, const StridedValues& classes,
                     const VoteRequest& request, std::int64_t* out, const Progress& progress = {});

    // For scans that are read in place, with their poses in the world: the residuals of scan `index`, one for
    // each gap, as residuals() has them.
    void residuals(std::span<const BatchScan> scans, std::span<const Pose> poses, std::int64_t index,
                   std::span<const std::int64_t> gaps, float* out);

    // The image that project() makes of a scan on the host, with all that a file of it needs.
    RangeImage imageOf(const BatchScan& scan);

private:
    bool readsInPlace(const BatchScan& scan, const BatchRequest& request, const BatchView& out) const;
    PointsView viewOf(const BatchScan& scan) const;
    void projectInPlace(std::span<const BatchScan> scans, const BatchRequest& request, const BatchView& out);
    void fillPlane(std::span<const BatchScan> scans, const BatchRequest& request, size_t plane,
                   const BatchView& out);
    template <class Value, class SourceOf>
    void fillPlanes(std::int64_t images, FillPlanes<Value> stage, const SourceOf& sourceOf);
    void scalePlanes(std::int64_t images, const BatchRequest& request, const BatchView& out);
    void projectSurveyed(const BatchScan& scan, const BatchRequest& request, const BatchView& out);
    HostImage surveyedImage(const Cloud& cloud, const BatchScan& scan, const ImageParts& parts);

    FittedSensor m_sensor;
    ImageOptions m_options;
    Survey m_survey;
    ViewProjector m_views;
    CloudProjector m_clouds;
    ResidentLabels m_classes;
    Voter m_voter;
    DeviceArray<float> m_floats; // normals, or ranges
    DeviceArray<std::int32_t> m_pixels;
};

} // namespace rangeloom
