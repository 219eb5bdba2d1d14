// Settles how one cloud is seen: where the sensor stands, its model, and which pixels its points are given.
// It remembers what it has measured, so that planning again for the same cloud is quick.
#pragma once

#include "pipeline/image/CloudSurvey.h"
#include "pipeline/image/ViewPlan.h"
#include "sensor/FitSensor.h"

namespace rangeloom {

class ViewPlanner {
public:
    explicit ViewPlanner(const LoadedCloud& cloud, SensorPlace place = SensorPlace::FromGeometry)
        : m_cloud(cloud), m_survey(cloud, place)
    {
    }

    // With a model that is fitted to this cloud.
    ViewPlan plan(const ImageOptions& options);

    // With a model that was fitted under the same options, such as to the whole data set of this scan.
    ViewPlan plan(const FittedSensor& sensor, const ImageOptions& options);

    // What fitSensor() needs to know of this cloud.
    CloudMeasurement measure(const ImageOptions& options);

    // The smallest image with the view of `base` in which no point of this cloud is hidden.
    SensorModel losslessModel(const SensorModel& base, const ImageOptions& options);

private:
    ViewPlan planRows(const SensorModel& model, const ImageOptions& options);
    const Panorama* panoramaFor(const ImageOptions& options);
    ViewPlan planPanorama(const Panorama& panorama, const ImageOptions& options);
    void measureSweep(const ImageOptions& options, CloudMeasurement& result);
    void measureExtent(const ImageOptions& options, CloudMeasurement& result);
    SweepPtr sweepForRows(const SensorModel& model, const ImageOptions& options);
    Pose poseWithoutSweep(const ImageOptions& options);
    SensorModel settled(SensorModel calibration, const ImageOptions& options);
    std::optional<std::string> misfitNote(const ViewPlan& plan, const ImageOptions& options);

    const LoadedCloud& m_cloud;
    CloudSurvey m_survey;
    Remembered<ImageOptions, CloudMeasurement> m_measurement;
};

} // namespace rangeloom
