// Clouds and images in the library's own types, for the suites that look inside it.
#pragma once

#include "pipeline/image/CloudProjector.h"
#include "tests/support/Basics.h"

namespace rangeloom::test {

template <class T>
bool sameBits(const SharedArray<T>& a, const SharedArray<T>& b)
{
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.bytes()) == 0);
}

// What differs between two images, or nothing. Parts that neither has are the same.
std::string differenceOf(const HostImage& a, const HostImage& b);

template <class T>
Field fieldOf(const std::string& name, const std::vector<T>& values)
{
    Field field = Field::make<T>(name, std::ssize(values));
    std::copy(values.begin(), values.end(), field.data<T>());
    return field;
}

// As a file of doubles would give it.
PointCloud cloudOf(const PointList& points, std::vector<Field> fields = {});

// A file with its labels.
inline PointCloud readPoints(const Path& path, const ReadOptions& options = {}, const Progress& progress = {})
{
    return readCloud(path, options, progress).data();
}

Backend& testBackend();
constexpr ImageParts allParts{true, true, true};
HostImage imageOf(const PointCloud& cloud, const ImageOptions& options = {},
                  Backend& backend = testBackend());
// The projector's cloud through a camera: the ranges, the indices and the counts.
HostImage pinholeImage(const CloudProjector& projector, const Projection& camera);
// 64 by 1024, from +3 to -25 degrees.
ImageOptions kittiView();

} // namespace rangeloom::test
