// A submap of 9 million points that is on the GPU, seen from each keyframe's pose.
#include <rangeloom/rangeloom.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <chrono>
#include <iostream>

struct Street { // stands in for your map: 72 scans of 64 beams, 1.4 m apart, between two walls
    __host__ __device__ float4 operator()(int i) const
    {
        const float azimuth = i % 1954 * (6.2832f / 1954), slope = 0.035f - i / 1954 % 64 * 0.0075f;
        const float toWall = 9 / fabsf(sinf(azimuth)), toRoad = slope < 0 ? -1.7f / slope : 80;
        const float reach = fminf(fminf(toWall, toRoad), 80), x = i / (1954 * 64) * 1.4f;
        return {x + reach * cosf(azimuth), reach * sinf(azimuth), reach * slope, 1};
    }
};

int main()
try {
    const auto gpu = rangeloom::Context::cuda(); // or cuda(yourStream)
    thrust::device_vector<float4> points(9'000'000);
    thrust::tabulate(points.begin(), points.end(), Street());
    std::vector<rangeloom::Pose> keyframes(100);
    for (size_t k = 0; k < keyframes.size(); ++k)
        keyframes[k] = rangeloom::Pose::fromEuler({1.0 * k, 0.5, 0}, {0, 0, 0.2 * k});

    const rangeloom::Map submap(gpu, rangeloom::PointsView::onDevice(points.data().get(), points.size()));
    rangeloom::Projector projector(gpu, rangeloom::SensorModel::preset("semantickitti"));
    thrust::device_vector<float> ranges(keyframes.size() * 64 * 2048);
    auto images = rangeloom::ImagesView::onDevice(keyframes.size(), 64, 2048);
    images.range = ranges.data().get();

    for (const char* run : {"first call", "once warm"}) {
        const auto start = std::chrono::steady_clock::now();
        projector.project(submap, keyframes, images); // queues the kernels, and returns
        gpu.synchronize();
        const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
        std::cout << run << ": " << took.count() / keyframes.size() << " ms a view\n";
    }
    std::cout << "the first keyframe's left wall is " << ranges[6 * 2048 + 512] << " m away\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
