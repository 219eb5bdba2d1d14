#include "sensor/ConeSolver.h"

#include "core/Median.h"

#include <glm/glm.hpp>

#include <utility>

namespace rangeloom {

// For a step along the sensor's three axes, about the first two, and, if it moves, of its travel along the
// three.
struct ConeSolver::NormalEquations {
    static constexpr int ofPose = 5, withTravel = 8;
    using Row = std::array<double, withTravel>;

    int unknowns;
    std::array<Row, withTravel> matrix{};
    Row right{};

    Row solved()
    {
        constexpr double damping = 1e-7, least = 1e-14; // keep what the rings do not show where it is
        for (int i = 0; i < unknowns; ++i)
            matrix[i][i] += damping * matrix[i][i] + least;
        for (int i = 0; i < unknowns; ++i) {
            for (int row = 0; row < unknowns; ++row) {
                const double factor = row == i ? 0 : matrix[row][i] / matrix[i][i];
                for (int column = 0; column < unknowns; ++column)
                    matrix[row][column] -= factor * matrix[i][column];
                right[row] -= factor * right[i];
            }
        }
        for (int i = 0; i < unknowns; ++i)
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
            for (const RingPoint& point : piece)
                values.push_back(point.place[axis]);
        }
        middle[axis] = median(values);
    }
    return middle;
}

glm::dmat3 withAxis(const glm::dmat3& like, const glm::dvec3& up)
{
    const glm::dvec3 across = glm::cross(up, like[0]);
    const glm::dvec3 left = glm::length(across) > 0.1 ? glm::normalize(across)
                                                      : glm::normalize(like[1] - up * glm::dot(up, like[1]));
    return {glm::cross(left, up), left, up};
}

ConeSolver::ConeSolver(const std::vector<RingPiece>& pieces, const SensorTrack& start, const glm::dvec3& up,
                       Motion motion)
    : m_motion(motion), m_up(up), m_apex(positionOf(start.start)), m_travel(start.travel),
      m_axes(rotationOf(start.start))
{
    // A miss counts as an angle, but as seen from a fixed place. Otherwise the fit would flee to infinity.
    constexpr double nearM = 2;
    const glm::dvec3 middle = middleOf(pieces);
    for (const RingPiece& piece : pieces) {
        std::vector<ConePoint>& points = m_pieces.emplace_back();
        for (const RingPoint& point : piece)
            points.push_back({point, 1 / (glm::distance(point.place, middle) + nearM)});
    }
}

void ConeSolver::run(FitPhase phase)
{
    constexpr int mostSteps = 15;
    for (int count = 0; count < mostSteps && !step(phase); ++count) {
    }
}

bool ConeSolver::isFan() const
{
    constexpr double narrowestHalf =
        0.005; // 0.3 degrees, for any half of the pieces that are neighbours in slope
    std::vector<double> slopes = m_slopes;
    std::sort(slopes.begin(), slopes.end());
    for (size_t i = slopes.size() / 2; i < slopes.size(); ++i) {
        if (!(slopes[i] - slopes[i - slopes.size() / 2] > narrowestHalf))
            return false;
    }
    return true;
}

// An offset of the usual size weighs as much as a miss of this many radians at each point.
double ConeSolver::offsetWeightIn(FitPhase phase) const
{
    constexpr double usualOffsetM = 0.1, freeShare = 0.01, fixed = 0.1, leastHeld = 2e-3;
    const double miss = phase == FitPhase::FreeOffsets   ? freeShare * m_noise
                        : phase == FitPhase::FixedHeight ? fixed
                        : phase == FitPhase::HeldOffsets ? std::max(m_noise, leastHeld)
                                                         : m_noise;
    return std::pow(miss / usualOffsetM, 2);
}

bool ConeSolver::step(FitPhase phase)
{
    NormalEquations equations{m_motion == Motion::Fitted ? NormalEquations::withTravel
                                                         : NormalEquations::ofPose};
    if (phase == FitPhase::FixedHeight) {
        constexpr double stiff = 1e4; // far more than all the points weigh
        const glm::dvec3 up = m_up * m_axes;
        for (int i = 0; i < 9; ++i)
            equations.matrix[i / 3][i % 3] = stiff * up[i / 3] * up[i % 3];
    }
    m_cost = m_piecesOfManyRanges = 0;
    m_slopes.clear();
    std::vector<double> misses;
    for (std::vector<ConePoint>& piece : m_pieces) {
        addPiece(piece, offsetWeightIn(phase), equations);
        for (const ConePoint& point : piece)
            misses.push_back(point.miss);
    }
    // Not the median: from a place on the ground, all the points on the ground fit, and they can be most.
    constexpr double leastNoise = 1e-5; // about the rounding of float32
    const auto usual = misses.begin() + std::ssize(misses) * 3 / 4;
    std::nth_element(misses.begin(), usual, misses.end());
    const double noiseBefore = std::exchange(m_noise, *usual + leastNoise);

    constexpr double longestStepM = 10, widestTilt = 0.2; // beyond these the linear model means nothing
    constexpr double settledM = 1e-4, settledTilt = 1e-5;
    const NormalEquations::Row change = equations.solved();
    const glm::dvec3 shift(change[0], change[1], change[2]), tilt(change[4], -change[3], 0),
        travel(change[5], change[6], change[7]);
    const double movedM = std::max(glm::length(shift), glm::length(travel));
    const double scale = 1 / std::max({1.0, movedM / longestStepM, glm::length(tilt) / widestTilt});
    m_apex += m_axes * shift * scale;
    m_travel += m_axes * travel * scale;
    m_axes = withAxis(m_axes, glm::normalize(m_axes[2] + m_axes * tilt * scale));
    return movedM < settledM && glm::length(tilt) < settledTilt && m_noise > noiseBefore / 2;
}

// Fits the piece's line, and adds what is left for the pose to explain.
void ConeSolver::addPiece(std::vector<ConePoint>& piece, double offsetWeight, NormalEquations& equations)
{
    constexpr double outlierNoises = 3;
    constexpr double worstMiss = 0.02;      // radians: a point of another beam costs no more than this
    constexpr double costPerOffsetM = 1e-3; // of two fits that are as good, the one with one apex wins
    constexpr double manyRanges = 1.1;      // range noise spreads a circle by less
    glm::dmat2 line(0.0);
    glm::dvec2 heights(0.0);
    double nearestM = INFINITY, farthestM = 0;
    for (ConePoint& point : piece) {
        point.local = (point.place - m_apex - point.time * m_travel) * m_axes;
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
    std::array<glm::dvec2, NormalEquations::withTravel> coupling{};
    double cost = 0;
    for (ConePoint& point : piece) {
        const double aboveM = point.local.z - offsetM - slope * point.rho;
        point.miss = std::abs(aboveM) * std::sqrt(cosineSquared) * point.perMetre;
        cost += std::min(point.miss, worstMiss);
        const glm::dvec3 normal(-slope * glm::dvec2(point.local) / point.rho, 1),
            lever = glm::cross(point.local, normal), later = point.time * normal;
        const NormalEquations::Row gain{normal.x, normal.y, normal.z, lever.x,
                                        lever.y,  later.x,  later.y,  later.z};
        for (int i = 0; i < equations.unknowns; ++i) {
            coupling[i] += point.weight * gain[i] * glm::dvec2(point.rho, 1);
            equations.right[i] += cosineSquared * point.weight * gain[i] * aboveM;
            for (int j = 0; j < equations.unknowns; ++j)
                equations.matrix[i][j] += cosineSquared * point.weight * gain[i] * gain[j];
        }
    }
    for (int i = 0; i < equations.unknowns; ++i) {
        for (int j = 0; j < equations.unknowns; ++j)
            equations.matrix[i][j] -= cosineSquared * glm::dot(coupling[i], inverse * coupling[j]);
    }
    m_cost += (cost / double(piece.size()) + costPerOffsetM * std::abs(offsetM)) / double(m_pieces.size());
    m_slopes.push_back(slope);
    m_piecesOfManyRanges += farthestM > manyRanges * nearestM;
}

} // namespace rangeloom
