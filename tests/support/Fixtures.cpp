#include "tests/support/Fixtures.h"

namespace rangeloom::test {

PointCloud cloudOf(const PointList& points, std::vector<Field> fields)
{
    Table table{std::ssize(points), std::move(fields)};
    for (int axis = 0; axis < 3; ++axis) {
        const Field& column =
            table.fields.emplace_back(Field::make<double>(std::string(1, "xyz"[axis]), table.rows));
        for (size_t i = 0; i < points.size(); ++i)
            column.data<double>()[i] = points[i][axis];
    }
    return PointCloud::fromTable(table);
}

std::string differenceOf(const HostImage& a, const HostImage& b)
{
    const auto sameValue = [](float x, float y) {
        return x == y || (x != x && y != y);
    }; // whatever a NaN's payload
    const auto sameValues = [&](const auto& x, const auto& y) {
        return std::equal(x.begin(), x.end(), y.begin(), y.end(), sameValue);
    };
    const auto sameField = [&](const Field& x, const Field& y) {
        return x.name == y.name && x.type == y.type && sameValues(x.values<float>(), y.values<float>());
    };
    if (a.model != b.model || a.pose != b.pose)
        return "the view";
    if (!(a.counts == b.counts))
        return a.counts.text() + " against " + b.counts.text();
    if (!sameBits(a.range, b.range) || !sameBits(a.index, b.index))
        return "the ranges or the indices";
    if (!sameBits(a.pixels, b.pixels) || !sameValues(a.normals, b.normals))
        return "the points' pixels or the normals";
    if (!std::equal(a.points.axes.begin(), a.points.axes.end(), b.points.axes.begin(), sameValues))
        return "the points";
    const std::vector<Field>&own = a.points.fields, &other = b.points.fields;
    return std::equal(own.begin(), own.end(), other.begin(), other.end(), sameField) ? "" : "the fields";
}

Backend& testBackend()
{
    // Never destroyed: the CUDA runtime may be gone by the time statics are.
    static Backend* backend = chooseBackend(backendUnderTest()).backend.release();
    return *backend;
}

HostImage imageOf(const PointCloud& cloud, const ImageOptions& options, Backend& backend)
{
    CloudProjector projector(backend);
    projector.load(cloud);
    projector.setView(options);
    return projector.image(allParts);
}

HostImage pinholeImage(const CloudProjector& projector, const Projection& camera)
{
    DepthBuffer depth(projector.cloud().backend());
    DeviceArray<float> range(projector.cloud().backend());
    depth.project(projector.cloud().device(), camera);
    DeviceArray<std::int32_t> index(projector.cloud().backend());
    depth.resolve({.range = range.resize(camera.pixels()), .index = index.resize(camera.pixels())});
    return {.counts = depth.totals().counts, .range = range.download(), .index = index.download()};
}

ImageOptions kittiView()
{
    return {.width = 1024, .height = 64, .fovUpDeg = 3, .fovDownDeg = -25};
}

} // namespace rangeloom::test
