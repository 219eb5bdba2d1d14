// Fits one sensor model to all the scans of a source: for a data set, for cleaning and for the window.
// A part that frames() cut gets the model of the whole, so that its images are those of the whole.
#pragma once

#include "pipeline/image/CloudSurvey.h"
#include "pipeline/scans/ScanSource.h"
#include "sensor/FitSensor.h"

#include <mutex>

namespace rangeloom {

class SequenceFitter {
public:
    explicit SequenceFitter(const ScanSource& scans, SensorPlace place = SensorPlace::FromGeometry)
        : m_scans(scans.whole()), m_place(place)
    {
    }

    // It measures a few scans spread over the source. Where those may have missed a beam, or there are few
    // scans, it looks at all the others too. Scans that cannot be read are passed over, unless none can. The
    // measurements are kept, so options that need no others are fitted at once. Any thread may call this.
    FittedSensor fit(const ImageOptions& options, const Progress& progress);

private:
    struct Measurements {
        ImageOptions options; // as optionsToMeasure() gives them
        std::vector<CloudMeasurement> sample = {};
        std::vector<CloudMeasurement> outliers = {}; // the other scans that the sample's model did not cover
        bool hasBeamRows = false;
    };

    FittedSensor fitGiven(const ImageOptions& options, const Progress& progress) const;
    FittedSensor fitMeasured(const ImageOptions& options, const Progress& progress);
    SensorModel fitLossless(const SensorModel& base, const ImageOptions& options,
                            const Progress& progress) const;
    static bool serves(const Measurements& measured, ImageOptions options);
    Measurements measure(const ImageOptions& options, const Progress& progress) const;
    Coverage coverage() const;

    const ScanSource m_scans;
    const SensorPlace m_place;
    std::mutex m_mutex;
    std::optional<Measurements> m_measured;
    Remembered<ImageOptions, FittedSensor> m_fitted;
};

} // namespace rangeloom
