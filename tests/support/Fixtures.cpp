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
    depth.resolve({.range = range.resize(camera.pixels())});
    return {.counts = depth.totals().counts, .range = range.download()};
}

ImageOptions kittiView()
{
    return {.width = 1024, .height = 64, .fovUpDeg = 3, .fovDownDeg = -25};
}

} // namespace rangeloom::test
