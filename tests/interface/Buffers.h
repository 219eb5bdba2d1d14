// A caller's memory, on the host or on the GPU.
#pragma once

#include "tests/support/Basics.h"

#if RANGELOOM_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace rangeloom::test {

inline Context testContext()
{
    return backendUnderTest() == BackendChoice::Cuda ? Context::cuda() : Context::cpu();
}

// Those that the context under test can take.
inline std::vector<Memory> memoriesUnderTest()
{
    return backendUnderTest() == BackendChoice::Cuda ? std::vector{Memory::Host, Memory::Device}
                                                     : std::vector{Memory::Host};
}

template <class T>
class Buffer {
    std::vector<T> m_host;
    std::shared_ptr<void> m_device;

    size_t bytes() const { return m_host.size() * sizeof(T); }

public:
    T* data() { return m_device ? static_cast<T*>(m_device.get()) : m_host.data(); }

    Buffer(Memory memory, std::vector<T> values) : m_host(std::move(values))
    {
        if (memory == Memory::Host)
            return;
#if RANGELOOM_HAS_CUDA
        void* device = nullptr;
        if (cudaMalloc(&device, bytes() + 1) != cudaSuccess)
            fail("cudaMalloc failed");
        m_device = {device, cudaFree};
        cudaMemcpy(device, m_host.data(), bytes(), cudaMemcpyHostToDevice);
        cudaDeviceSynchronize();
#endif
    }

    // Waits for the GPU.
    const std::vector<T>& values()
    {
#if RANGELOOM_HAS_CUDA
        if (m_device && (cudaDeviceSynchronize() != cudaSuccess ||
                         cudaMemcpy(m_host.data(), data(), bytes(), cudaMemcpyDeviceToHost) != cudaSuccess))
            fail("the GPU failed: {}", cudaGetErrorString(cudaGetLastError()));
#endif
        return m_host;
    }

    PointsView points()
    {
        return m_device ? PointsView::onDevice(data(), std::ssize(m_host))
                        : PointsView::onHost(data(), std::ssize(m_host));
    }
};

// Laid out as PCL's PointXYZI.
struct PaddedPoint {
    float x, y, z, padding, intensity, more[3];
};

// Random points, a few of which have no return.
inline std::vector<PaddedPoint> paddedPoints(unsigned seed, int count)
{
    std::vector<PaddedPoint> points;
    for (const glm::dvec3& p : randomPoints(seed, count))
        points.push_back({float(p.x), float(p.y), float(p.z), NAN, float(points.size() % 255)});
    for (size_t i = 7; i + 2 < points.size(); i += 997) {
        points[i] = {};
        points[i + 1].y = NAN;
        points[i + 2].z = INFINITY;
    }
    return points;
}

inline PointsView withIntensities(Buffer<PaddedPoint>& buffer)
{
    return buffer.data() ? buffer.points().withIntensity(&buffer.data()->intensity) : buffer.points();
}

// Every array that a call can fill, starting as a value that none should keep.
struct Images {
    Images(Memory memory, std::int64_t images, const SensorModel& sensor, std::int64_t points)
        : range(memory, std::vector(images * sensor.pixels(), 7e7f)),
          xyz(memory, std::vector(3 * images * sensor.pixels(), 7e7f)),
          intensity(memory, std::vector(images * sensor.pixels(), 7e7f)),
          normals(memory, std::vector(3 * images * sensor.pixels(), 7e7f)),
          index(memory, std::vector(images * sensor.pixels(), -7)),
          pixels(memory, std::vector(2 * points + 1, -7)), counts(memory, std::vector(images, Counts{-7})),
          view({memory, images, sensor.height, sensor.width})
    {
        view.range = range.data();
        view.index = index.data();
        view.xyz = xyz.data();
        view.intensity = intensity.data();
        view.normals = normals.data();
        view.pixels = pixels.data();
        view.counts = counts.data();
    }

    Buffer<float> range, xyz, intensity, normals;
    Buffer<std::int32_t> index, pixels;
    Buffer<Counts> counts;
    ImagesView view;
};

// Whether `all` holds `expected` from its element `first` on. NaN equals NaN.
template <class T>
bool holdsAt(const std::vector<T>& all, std::int64_t first, const std::vector<T>& expected,
             double tolerance = 0)
{
    return std::equal(expected.begin(), expected.end(), all.begin() + first, [&](double a, double b) {
        return std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b));
    });
}

} // namespace rangeloom::test
