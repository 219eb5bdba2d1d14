// One backend's part of the benchmark's sweep.
#pragma once

#include "bench/Benchmark.h"
#include "bench/ColdTimer.h"
#include "pipeline/image/CloudProjector.h"

#include <map>

namespace rangeloom {

constexpr float benchMapLengthM = 100;

class BackendBench {
public:
    BackendBench(Backend& backend, const PointCloud& scan, const BenchListener& listener,
                 const Progress& progress);

    void run(BenchCloud kind, std::int64_t points);

private:
    static const Pose& benchPose();
    static SensorModel modelFor(BenchCloud cloud);
    SensorModel beamModel() const;

    void skip(const std::string& stage, const std::string& why) const;
    bool tooSlow(const std::string& stage);
    // `finish` completes the row, after the runs.
    void time(const std::string& stage, const std::function<void()>& work,
              const std::function<void(BenchRow&)>& finish = {});
    void report(const BenchRow& row);
    // Throws if the two images have the same point in less than that share of their pixels.
    static void compare(BenchRow& row, const SharedArray<std::int32_t>& plain,
                        const std::function<int(std::int64_t)>& indexAt, double least);

    void timeCloud(BenchCloud kind, std::int64_t points);
    void timeBaselines(const DeviceCloud& cloud, const Projection& projection,
                       const SharedArray<std::int32_t>& ours);
    void timeReach();

    // In IndexBench.cpp.
    void timeIndex(CloudProjector& projector, BenchCloud kind, const SharedArray<std::int32_t>& plain,
                   std::int64_t bytesBefore);
    void timeAlongMap(const std::string& stage, CloudProjector& projector, const SensorModel& model,
                      float lengthM);
    void timeManyPoses(const CloudProjector& projector);
    void timeLongMap();

    Backend& m_backend;
    const BenchListener& m_listener;
    ColdTimer m_timer;
    DeviceCloud m_scan;
    std::vector<Beam> m_beams;
    BenchRow m_row;
    std::map<std::string, double> m_msPerPoint;
};

} // namespace rangeloom
