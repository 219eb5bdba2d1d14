#include "tests/support/Basics.h"

#include "core/Text.h"

#include <fstream>
#include <random>
#include <set>
#include <sstream>

namespace rangeloom::test {

Path Scratch::write(const Path& name, std::string_view bytes) const
{
    std::filesystem::create_directories((*this / name).parent_path());
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
}

Path Scratch::writeCloud(const Path& name, const Cloud& cloud) const
{
    std::filesystem::create_directories((*this / name).parent_path());
    cloud.write(*this / name);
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
    names.erase(".rangeloom-export");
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

PointList randomPoints(unsigned seed, int count, double reachM)
{
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> place(float(-reachM), float(reachM));
    PointList points(count);
    for (glm::dvec3& point : points)
        point = {place(random), place(random), place(random) / 4};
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

Pose streetPose(int scan)
{
    return Pose::fromEuler({4.0 * scan, 0, 0}, {0, 0, 2.0 * scan});
}

Cloud streetScan(int scan, const StreetScan& how)
{
    const Pose pose = streetPose(scan), levelling = Pose::fromEuler({}, {how.rollDeg, 0, 0});
    std::vector<glm::vec4> points;
    std::vector<std::uint16_t> rings;
    std::mt19937 random(scan);
    for (int firing = 0; firing < streetFirings; ++firing) {
        for (int ring = 0; ring < streetBeams; ++ring) {
            if (ring == how.missingRing || (how.lostEvery > 0 && random() % how.lostEvery == 0))
                continue;
            const glm::dvec3 ray = pointToward(360 * (firing + 0.5) / streetFirings, 11 - ring, 1),
                             d = rotationOf(pose) * ray;
            const double toWall = (9 + how.streetShiftM) / std::abs(d.y),
                         toGround = how.hasGround && d.z < 0 ? -1.8 / d.z : INFINITY;
            const double toEnd = ((d.x > 0 ? 70 : -30) - pose.position.x) / d.x;
            const double flat = std::min({toWall, toGround, toEnd});
            const double rangeM = flat + (flat == toWall ? 0.5 * std::sin(pose.position.x + flat * d.x) : 0);
            points.emplace_back(levelling * (ray * rangeM), float(firing % 7));
            rings.push_back(std::uint16_t(ring));
        }
    }
    return Cloud(PointsView::onHost(points.data(), std::ssize(points)).withIntensity(&points[0].w))
        .withField("ring", rings);
}

std::string streetPoses(int scans)
{
    std::string text;
    for (int scan = 0; scan < scans; ++scan) {
        for (const double value : streetPose(scan).rows())
            text += fmt::format("{} ", value);
        text.back() = '\n';
    }
    return text;
}

} // namespace rangeloom::test
