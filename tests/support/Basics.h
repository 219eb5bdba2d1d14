// Files, points and checks that every suite shares. They need only the public interface.
#pragma once

#include "core/Error.h"
#include "core/Geometry.h"
#include "rangeloom/rangeloom.h"
#include "tests/support/Suites.h"

#include <glm/glm.hpp>

#include <QTemporaryDir>
#include <QTest>

#include <cstring>

// Fails unless the statement throws an Error whose message holds the text.
#define VERIFY_REFUSED(statement, text)                                                                      \
    do {                                                                                                     \
        const std::string refusal = rangeloom::test::errorOf([&] { statement; });                            \
        QVERIFY2(refusal.find(text) != std::string::npos, refusal.c_str());                                  \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        const double nearGot = (actual), nearWanted = (expected);                                            \
        QVERIFY2(std::abs(nearGot - nearWanted) <= (tolerance),                                              \
                 fmt::format("{} is {}, not {}", #actual, nearGot, nearWanted).c_str());                     \
    } while (false)

namespace rangeloom::test {

using PointList = std::vector<glm::dvec3>;

class Scratch {
public:
    Path path() const { return m_folder.path().toStdString(); }
    Path operator/(const Path& name) const { return path() / name; }
    // Creates the folders on the way.
    Path write(const Path& name, std::string_view bytes) const;
    Path writeCloud(const Path& name, const Cloud& cloud) const;
    Path writeCloud(const Path& name, const PointCloud& cloud) const
    {
        return writeCloud(name, Cloud(cloud));
    }

private:
    QTemporaryDir m_folder;
};

std::string contentsOf(const Path& path);
// In order, and hidden ones too, but for a data set's record.
std::string namesIn(const Path& folder);
// "(no error)" if there is none.
std::string errorOf(const std::function<void()>& work);

// Whether it throws that type of error, in the library's own terms: only app/ spells a flag.
template <class E>
bool throws(const std::function<void()>& work)
{
    try {
        work();
    } catch (const Error& error) {
        return dynamic_cast<const E*>(&error) && !std::strstr(error.what(), "--");
    }
    return false;
}

template <class... Values>
std::string bytesOf(Values... values)
{
    return (std::string(reinterpret_cast<const char*>(&values), sizeof(values)) + ...);
}

glm::dvec3 pointToward(double azimuthDeg, double elevationDeg, double rangeM);
PointList randomPoints(unsigned seed, int count, double reachM = 40);
// A sweep from the inside of a wavy wall, ring after ring in the order given.
PointList sweepOf(const std::vector<Beam>& beams, int firings);
std::vector<Beam> evenBeams(int count, double topDeg, double bottomDeg);

// A drive down a street between wavy walls, 4 m a scan: 32 beams from +11 to -20 degrees, and 500 firings.
struct StreetScan {
    double rollDeg = 0;      // by which the points are turned afterwards, as levelling does
    bool hasGround = true;   // tilted rings on flat ground are too far from cones to pass for a sweep
    int lostEvery = 0;       // one return in so many is lost
    int missingRing = -1;    // has no returns
    double streetShiftM = 0; // makes it another street
};

constexpr int streetBeams = 32, streetFirings = 500;
Pose streetPose(int scan);
// In the sensor's frame, firing after firing, with the fields intensity and ring. Ring 0 is the highest.
Cloud streetScan(int scan, const StreetScan& how = {});
// As poses.txt holds them.
std::string streetPoses(int scans);

} // namespace rangeloom::test
