#include "sensor/ConeFit.h"

#include <glm/glm.hpp>

namespace rangeloom {
namespace {

// Mean misses, in radians. Those of rings that motion correction has bent stay below the worst.
constexpr double exactCost = 1e-4, worstCost = 0.008, hopelessCost = 0.013;
constexpr size_t fewestPieces = 3;

// The direction in which the pieces are flattest, by inverse iteration.
glm::dvec3 flattestDirection(const std::vector<RingPiece>& pieces, glm::dvec3 guess)
{
    constexpr int rounds = 20;
    glm::dmat3 scatter(1e-6);
    for (const RingPiece& piece : pieces) {
        for (size_t i = 1; i < piece.size(); ++i) {
            if (const glm::dvec3 step = piece[i].place - piece[i - 1].place; step != glm::dvec3(0.0))
                scatter += glm::outerProduct(step, step) / glm::dot(step, step);
        }
    }
    guess += glm::dvec3(1e-3, 2e-3, 3e-3); // off any plane of symmetry
    for (int round = 0; round < rounds; ++round)
        guess = glm::normalize(glm::inverse(scatter) * guess);
    return guess;
}

// Amid the points: upright, along the rings' own axis, and on its side.
std::vector<Pose> startsAmid(const std::vector<RingPiece>& pieces, const Pose& stored)
{
    constexpr double sameAxisCos = 0.99; // 8 degrees
    const glm::dvec3 middle = middleOf(pieces), up = toGlm(stored.axes[2]),
                     own = flattestDirection(pieces, up);
    std::vector<Pose> starts{poseOf(rotationOf(stored), middle + usualMountM * up)};
    if (std::abs(glm::dot(own, up)) < sameAxisCos)
        starts.push_back(poseOf(withAxis(rotationOf(stored), glm::dot(own, up) < 0 ? -own : own), middle));
    // A sensor that looks one way stands outside its points, often near the frame's origin.
    constexpr double reachM = 100;
    if (glm::distance(positionOf(stored), middle) < reachM)
        starts.push_back(poseOf(rotationOf(stored), positionOf(stored) + usualMountM * up));
    for (int axis = 0; axis < 2; ++axis) // on its side, above ground that is flatter than its rings
        starts.push_back(
            poseOf(withAxis(rotationOf(stored), toGlm(stored.axes[axis])), middle + usualMountM * up));
    return starts;
}

void solve(ConeSolver& solver, FitPhase first)
{
    solver.run(first);
    for (const FitPhase phase : {FitPhase::HeldOffsets, FitPhase::Final}) {
        if (solver.cost() < hopelessCost)
            solver.run(phase);
    }
}

Pose withYawOf(const Pose& like, const Pose& found)
{
    const glm::dvec3 up = toGlm(found.axes[2]);
    return poseOf(withAxis(rotationOf(like), glm::dot(up, toGlm(like.axes[2])) < 0 ? -up : up),
                  positionOf(found));
}

} // namespace

std::optional<Pose> fitCones(const std::vector<RingPiece>& pieces, const Pose& stored)
{
    if (pieces.size() < fewestPieces)
        return std::nullopt;
    std::optional<Pose> best;
    double leastCost = worstCost;
    for (const Pose& start : startsAmid(pieces, stored)) {
        for (const FitPhase first : {FitPhase::FreeOffsets, FitPhase::FixedHeight}) {
            if (leastCost < exactCost)
                return best;
            ConeSolver solver(pieces, {start}, toGlm(stored.axes[2]), Motion::None);
            solve(solver, first);
            if (solver.cost() < leastCost && solver.isFan() && solver.showsHeight()) {
                leastCost = solver.cost();
                best = withYawOf(stored, solver.track().start);
            }
        }
    }
    return best;
}

std::optional<SensorTrack> refineCones(const std::vector<RingPiece>& pieces, const SensorTrack& start,
                                       Motion motion)
{
    if (pieces.size() < fewestPieces)
        return std::nullopt;
    ConeSolver solver(pieces, start, toGlm(start.start.axes[2]), motion);
    solve(solver, FitPhase::FixedHeight);
    if (!(solver.cost() < worstCost && solver.isFan() && solver.showsHeight()))
        return std::nullopt;
    return SensorTrack{withYawOf(start.start, solver.track().start), solver.track().travel};
}

std::optional<Pose> fitCirclesOnGround(const std::vector<RingPiece>& pieces, const Pose& stored)
{
    constexpr double roughGroundCost = 0.002;
    if (pieces.size() < fewestPieces)
        return std::nullopt;
    ConeSolver solver(pieces, {startsAmid(pieces, stored)[0]}, toGlm(stored.axes[2]), Motion::None);
    solver.run(FitPhase::FixedHeight);
    if (!(solver.cost() < roughGroundCost && solver.isFan() && !solver.showsHeight()))
        return std::nullopt;
    return withYawOf(stored, solver.track().start);
}

} // namespace rangeloom
