#include "sensor/ConeFit.h"

#include "core/Median.h"

#include <glm/glm.hpp>

#include <array>
#include <utility>

namespace rangeloom {
namespace {

// A step of the pose: along its own three axes, and about the first two.
constexpr int poseUnknowns = 5;
using PoseStep = std::array<double, poseUnknowns>;

struct NormalEquations {
    std::array<PoseStep, poseUnknowns> matrix{};
    PoseStep right{};

    PoseStep solved()
    {
        for (int i = 0; i < poseUnknowns;
             ++i) // a little damping keeps what the rings do not show where it is
            matrix[i][i] += 1e-7 * matrix[i][i] + 1e-14;
        for (int i = 0; i < poseUnknowns; ++i) {
            for (int row = 0; row < poseUnknowns; ++row) {
                const double factor = row == i ? 0 : matrix[row][i] / matrix[i][i];
                for (int column = 0; column < poseUnknowns; ++column)
                    matrix[row][column] -= factor * matrix[i][column];
                right[row] -= factor * right[i];
            }
        }
        for (int i = 0; i < poseUnknowns; ++i)
            right[i] /= matrix[i][i];
        return right;
    }
};

glm::dvec3 middleOf(const std::vector<RingPiece>& pieces)
{
    glm::dvec3 middle;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> values;
        for (const RingPiece& piece : pieces) {
            for (const glm::dvec3& point : piece)
                values.push_back(point[axis]);
        }
        middle[axis] = median(values);
    }
    return middle;
}

// The rotation nearest to `like` that has this z axis.
glm::dmat3 withAxis(const glm::dmat3& like, const glm::dvec3& up)
{
    const glm::dvec3 across = glm::cross(up, like[0]);
    const glm::dvec3 left = glm::length(across) > 0.1 ? glm::normalize(across)
                                                      : glm::normalize(like[1] - up * glm::dot(up, like[1]));
    return {glm::cross(left, up), left, up};
}

// Far from the answer, free offsets leave fewer false minima. But only held ones tell the rings on the ground
// from planes, and then only while the sensor is kept from sinking into the ground.
enum class FitPhase { FreeOffsets, FixedHeight, HeldOffsets, Final };

class ConeSolver {
public:
    ConeSolver(const std::vector<RingPiece>& pieces, const glm::dvec3& middle, const Pose& start,
               const glm::dvec3& up)
        : m_up(up), m_apex(positionOf(start)), m_axes(rotationOf(start))
    {
        // A miss counts as an angle, but as seen from a fixed place: or the fit would flee to infinity.
        constexpr double nearM = 2;
        for (const RingPiece& piece : pieces) {
            std::vector<ConePoint>& points = m_pieces.emplace_back();
            for (const glm::dvec3& point : piece)
                points.push_back({point, 1 / (glm::distance(point, middle) + nearM)});
        }
    }

    void run(FitPhase phase)
    {
        constexpr int mostSteps = 15;
        for (int count = 0; count < mostSteps && !step(phase); ++count) {
        }
    }

    Pose pose() const { return poseOf(m_axes, m_apex); }
    double cost() const { return m_cost; } // about the mean miss, in radians

    // Whether the cones make a fan, and some of their points lie off any one plane, which settles the height.
    bool isDetermined() const
    {
        constexpr double narrowestHalf =
            0.005; // of the slopes, in any half of the pieces that are neighbours
        std::vector<double> slopes = m_slopes;
        std::sort(slopes.begin(), slopes.end());
        for (size_t i = slopes.size() / 2; i < slopes.size(); ++i) {
            if (!(slopes[i] - slopes[i - slopes.size() / 2] > narrowestHalf))
                return false;
        }
        return m_piecesOfManyRanges >= 2;
    }

private:
    struct ConePoint {
        glm::dvec3 place;
        double perMetre; // turns a miss into an angle
        double miss = 0; // that angle, in the last step
        glm::dvec3 local = {};
        double rho = 0, weight = 0;
    };

    // Returns whether the pose has settled.
    bool step(FitPhase phase)
    {
        constexpr double usualOffsetM = 0.1, leastNoise = 1e-5, leastHeldNoise = 2e-3, loosely = 0.01,
                         firmly = 0.1;
        const double noise =
            phase == FitPhase::FreeOffsets ? loosely * m_noise
            : phase == FitPhase::FixedHeight
                ? firmly
                : std::max(m_noise, phase == FitPhase::HeldOffsets ? leastHeldNoise : leastNoise);
        NormalEquations equations;
        m_cost = m_piecesOfManyRanges = 0;
        m_slopes.clear();
        if (phase == FitPhase::FixedHeight) {
            constexpr double stiff = 1e4;
            const glm::dvec3 up = m_up * m_axes;
            for (int i = 0; i < 3; ++i) {
                for (int j = 0; j < 3; ++j)
                    equations.matrix[i][j] = stiff * up[i] * up[j];
            }
        }
        std::vector<double> misses;
        for (std::vector<ConePoint>& piece : m_pieces) {
            addPiece(piece, std::pow(noise / usualOffsetM, 2), equations);
            for (const ConePoint& point : piece)
                misses.push_back(point.miss);
        }
        // Not the median: from a place on the ground, all the points on the ground fit, and they can be most.
        const auto usual = misses.begin() + std::ssize(misses) * 3 / 4;
        std::nth_element(misses.begin(), usual, misses.end());
        const double before = std::exchange(m_noise, *usual + leastNoise);

        constexpr double longestM = 10, widest = 0.2, settledM = 1e-4, settled = 1e-5;
        const PoseStep change = equations.solved();
        const glm::dvec3 shift(change[0], change[1], change[2]), tilt(change[4], -change[3], 0);
        const double scale = 1 / std::max({1.0, glm::length(shift) / longestM, glm::length(tilt) / widest});
        m_apex += m_axes * shift * scale;
        m_axes = withAxis(m_axes, glm::normalize(m_axes[2] + m_axes * tilt * scale));
        return glm::length(shift) < settledM && glm::length(tilt) < settled && m_noise > before / 2;
    }

    // Fits the piece's line, and adds what is left for the pose to explain.
    void addPiece(std::vector<ConePoint>& piece, double offsetWeight, NormalEquations& equations)
    {
        constexpr double outlierNoises = 3, worstMiss = 0.02, costPerOffsetM = 1e-3, manyRanges = 1.1;
        glm::dmat2 line(0.0);
        glm::dvec2 heights(0.0);
        double nearestM = INFINITY, farthestM = 0;
        for (ConePoint& point : piece) {
            point.local = (point.place - m_apex) * m_axes;
            point.rho = std::max(1e-6, glm::length(glm::dvec2(point.local)));
            const double doubt = point.miss / (outlierNoises * m_noise);
            point.weight = point.perMetre * point.perMetre / (1 + doubt * doubt);
            const glm::dvec2 terms(point.rho, 1);
            line += point.weight * glm::outerProduct(terms, terms);
            heights += point.weight * point.local.z * terms;
            nearestM = std::min(nearestM, point.rho), farthestM = std::max(farthestM, point.rho);
        }
        line[1][1] += offsetWeight * double(piece.size());
        const glm::dmat2 inverse = glm::inverse(line);
        const glm::dvec2 fitted = inverse * heights;
        const double slope = fitted[0], offsetM = fitted[1], cosineSquared = 1 / (1 + slope * slope);
        std::array<glm::dvec2, poseUnknowns> coupling{};
        double cost = 0;
        for (ConePoint& point : piece) {
            const double aboveM = point.local.z - offsetM - slope * point.rho;
            point.miss = std::abs(aboveM) * std::sqrt(cosineSquared) * point.perMetre;
            cost += std::min(point.miss, worstMiss);
            const glm::dvec3 normal(-slope * glm::dvec2(point.local) / point.rho, 1),
                lever = glm::cross(point.local, normal);
            const PoseStep gain{normal.x, normal.y, normal.z, lever.x, lever.y};
            for (int i = 0; i < poseUnknowns; ++i) {
                coupling[i] += point.weight * gain[i] * glm::dvec2(point.rho, 1);
                equations.right[i] += cosineSquared * point.weight * gain[i] * aboveM;
                for (int j = 0; j < poseUnknowns; ++j)
                    equations.matrix[i][j] += cosineSquared * point.weight * gain[i] * gain[j];
            }
        }
        for (int i = 0; i < poseUnknowns; ++i) {
            for (int j = 0; j < poseUnknowns; ++j)
                equations.matrix[i][j] -= cosineSquared * glm::dot(coupling[i], inverse * coupling[j]);
        }
        m_cost +=
            (cost / double(piece.size()) + costPerOffsetM * std::abs(offsetM)) / double(m_pieces.size());
        m_slopes.push_back(slope);
        m_piecesOfManyRanges += farthestM > manyRanges * nearestM;
    }

    std::vector<std::vector<ConePoint>> m_pieces;
    std::vector<double> m_slopes;
    glm::dvec3 m_up; // of the cloud
    glm::dvec3 m_apex;
    glm::dmat3 m_axes;
    double m_noise = 0.02, m_cost = INFINITY;
    int m_piecesOfManyRanges = 0;
};

// The direction in which the pieces are flattest, by inverse iteration.
glm::dvec3 flattestDirection(const std::vector<RingPiece>& pieces, glm::dvec3 guess)
{
    constexpr int rounds = 20;
    glm::dmat3 scatter(1e-6);
    for (const RingPiece& piece : pieces) {
        for (size_t i = 1; i < piece.size(); ++i) {
            if (const glm::dvec3 step = piece[i] - piece[i - 1]; step != glm::dvec3(0.0))
                scatter += glm::outerProduct(step, step) / glm::dot(step, step);
        }
    }
    guess += glm::dvec3(1e-3, 2e-3, 3e-3); // off any plane of symmetry
    for (int round = 0; round < rounds; ++round)
        guess = glm::normalize(glm::inverse(scatter) * guess);
    return guess;
}

} // namespace

std::vector<Pose> startsAmid(const std::vector<RingPiece>& pieces, const Pose& stored)
{
    constexpr double mountM = 1.5;       // most points are on the ground, and the sensor is above it
    constexpr double sameAxisCos = 0.99; // 8 degrees
    const glm::dvec3 middle = middleOf(pieces), up = toGlm(stored.axes[2]),
                     own = flattestDirection(pieces, up);
    std::vector<Pose> starts{poseOf(rotationOf(stored), middle + mountM * up)};
    if (std::abs(glm::dot(own, up)) < sameAxisCos)
        starts.push_back(poseOf(withAxis(rotationOf(stored), glm::dot(own, up) < 0 ? -own : own), middle));
    // A sensor that looks one way stands outside its points, often near the frame's origin.
    constexpr double reachM = 100;
    if (glm::distance(positionOf(stored), middle) < reachM)
        starts.push_back(poseOf(rotationOf(stored), positionOf(stored) + mountM * up));
    for (int axis = 0; axis < 2; ++axis) // on its side, above ground that is flatter than its rings
        starts.push_back(
            poseOf(withAxis(rotationOf(stored), toGlm(stored.axes[axis])), middle + mountM * up));
    return starts;
}

std::optional<Pose> fitCones(const std::vector<RingPiece>& pieces, const std::vector<Pose>& starts)
{
    constexpr double exactCost = 1e-4, worstCost = 0.008, hopelessCost = 0.013; // 0.006, 0.5 and 0.75 degrees
    constexpr size_t fewestPieces = 3;
    if (pieces.size() < fewestPieces)
        return std::nullopt;
    const glm::dvec3 middle = middleOf(pieces);
    std::optional<Pose> best;
    double leastCost = worstCost;
    for (const Pose& start : starts) {
        for (const FitPhase first : {FitPhase::FreeOffsets, FitPhase::FixedHeight}) {
            if (leastCost < exactCost || (first == FitPhase::FreeOffsets && starts.size() == 1))
                continue;
            ConeSolver solver(pieces, middle, start, toGlm(starts[0].axes[2]));
            for (const FitPhase phase : {first, FitPhase::HeldOffsets, FitPhase::Final}) {
                if (phase == first || solver.cost() < hopelessCost)
                    solver.run(phase);
            }
            if (solver.cost() < leastCost && solver.isDetermined()) {
                leastCost = solver.cost();
                best = solver.pose();
            }
        }
    }
    if (!best)
        return std::nullopt;
    const glm::dvec3 up = toGlm(best->axes[2]);
    return poseOf(withAxis(rotationOf(starts[0]), glm::dot(up, toGlm(starts[0].axes[2])) < 0 ? -up : up),
                  positionOf(*best));
}

} // namespace rangeloom
