// Makes what a network takes from a batch of scans, and takes its answer back to their points.
//
// A scan is read in place, in a few launches for the whole batch and without waiting, if it is on the GPU or
// if that gives the image that the commands would. Any other is copied and surveyed for its rings and its
// sensor's place, as a file is.
#pragma once

#include "pipeline/image/CloudProjector.h"
#include "pipeline/interface/ViewProjector.h"
#include "pipeline/training/BatchPlanes.h"
#include "pipeline/training/BatchSensor.h"
#include "pipeline/training/Voter.h"

namespace rangeloom {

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
    GivenPixels statedRows(const BatchScan& scan) const;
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
