// Small clouds, files and checks that the suites share.
#pragma once

#include "core/ImageOptions.h"
#include "core/RangeImage.h"
#include "gpu/Backend.h"
#include "tests/support/Suites.h"

#include <glm/glm.hpp>

#include <QTemporaryDir>
#include <QTest>

#include <cstring>

// Fails unless the statement throws an Error whose message holds the text.
#define VERIFY_REFUSED(statement, text)                                                                      \
    do {                                                                                                     \
        const std::string refusal = rl::test::errorOf([&] { statement; });                                   \
        QVERIFY2(refusal.find(text) != std::string::npos, refusal.c_str());                                  \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        const double nearGot = (actual), nearWanted = (expected);                                            \
        QVERIFY2(std::abs(nearGot - nearWanted) <= (tolerance),                                              \
                 fmt::format("{} is {}, not {}", #actual, nearGot, nearWanted).c_str());                     \
    } while (false)

namespace rl::test {

using PointList = std::vector<glm::dvec3>;

class Scratch {
public:
    Path path() const { return m_folder.path().toStdString(); }
    Path operator/(const Path& name) const { return path() / name; }
    // Creates the folders on the way.
    Path write(const Path& name, std::string_view bytes) const;
    Path writeCloud(const Path& name, const PointCloud& cloud) const;

private:
    QTemporaryDir m_folder;
};

std::string contentsOf(const Path& path);
// Hidden ones too, in order.
std::string namesIn(const Path& folder);
// "(no error)" if there is none.
std::string errorOf(const std::function<void()>& work);

template <class... Values>
std::string bytesOf(Values... values)
{
    return (std::string(reinterpret_cast<const char*>(&values), sizeof(values)) + ...);
}

template <class T>
bool sameBits(const Buffer<T>& a, const Buffer<T>& b)
{
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.bytes()) == 0);
}

template <class T>
Field fieldOf(const std::string& name, const std::vector<T>& values)
{
    Field field = Field::make<T>(name, std::ssize(values));
    std::copy(values.begin(), values.end(), field.data<T>());
    return field;
}

glm::dvec3 pointToward(double azimuthDeg, double elevationDeg, double rangeM);
// As a file of doubles would give it.
PointCloud cloudOf(const PointList& points, std::vector<Field> fields = {});
PointList randomPoints(unsigned seed, int count, double reachM = 40);
// A sweep from the inside of a wavy wall, ring after ring in the order given.
PointList sweepOf(const std::vector<Beam>& beams, int firings);
std::vector<Beam> evenBeams(int count, double topDeg, double bottomDeg);

Backend& testBackend();
constexpr ImageParts allParts{true, true, true};
RangeImage imageOf(const PointCloud& cloud, const ImageOptions& options = {},
                   Backend& backend = testBackend());
// 64 by 1024, from +3 to -25 degrees.
ImageOptions kittiView();

} // namespace rl::test
