#include "tests/support/Fixtures.h"

#include "io/CloudFile.h"
#include "jobs/Projector.h"

#include <fstream>
#include <random>
#include <set>
#include <sstream>

namespace rl::test {

Path Scratch::write(const Path& name, std::string_view bytes) const
{
    std::filesystem::create_directories((*this / name).parent_path());
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
}

Path Scratch::writeCloud(const Path& name, const PointCloud& cloud) const
{
    std::filesystem::create_directories((*this / name).parent_path());
    rl::writeCloud(*this / name, cloud.toTable());
    return *this / name;
}

std::string contentsOf(const Path& path)
{
    if (!std::filesystem::exists(path))
        fail("the test expected {} to exist", path.string());
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

std::string namesIn(const Path& folder)
{
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        names.insert(entry.path().filename());
    return joined(names, " ");
}

std::string errorOf(const std::function<void()>& work)
{
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

glm::dvec3 pointToward(double azimuthDeg, double elevationDeg, double rangeM)
{
    const double a = glm::radians(azimuthDeg), e = glm::radians(elevationDeg);
    return rangeM * glm::dvec3(std::cos(e) * std::cos(a), std::cos(e) * std::sin(a), std::sin(e));
}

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

PointList randomPoints(unsigned seed, int count, double reachM)
{
    std::mt19937 dice(seed);
    std::uniform_real_distribution<float> place(float(-reachM), float(reachM));
    PointList points(count);
    for (glm::dvec3& point : points)
        point = {place(dice), place(dice), place(dice) / 4};
    return points;
}

PointList sweepOf(const std::vector<Beam>& beams, int firings)
{
    PointList points;
    for (const Beam& beam : beams) {
        for (int firing = 0; firing < firings; ++firing) {
            const double azimuthDeg = 360 * (firing + 0.5) / firings;
            const double rangeM = 20 + 14 * std::sin(glm::radians(3 * azimuthDeg));
            points.push_back(pointToward(azimuthDeg, beam.elevationDeg, rangeM) +
                             glm::dvec3(0, 0, beam.offsetM));
        }
    }
    return points;
}

std::vector<Beam> evenBeams(int count, double topDeg, double bottomDeg)
{
    std::vector<Beam> beams(count);
    for (int i = 0; i < count; ++i)
        beams[i].elevationDeg = topDeg + (bottomDeg - topDeg) * i / (count - 1);
    return beams;
}

Backend& testBackend()
{
    // Never destroyed: the CUDA runtime may be gone by the time statics are.
    static Backend* backend = chooseBackend(backendUnderTest()).backend.release();
    return *backend;
}

RangeImage imageOf(const PointCloud& cloud, const ImageOptions& options, Backend& backend)
{
    Projector projector(backend);
    projector.load(cloud);
    projector.aim(options);
    return projector.image(allParts);
}

ImageOptions kittiView()
{
    return {.width = 1024, .height = 64, .fovUpDeg = 3, .fovDownDeg = -25};
}

} // namespace rl::test
