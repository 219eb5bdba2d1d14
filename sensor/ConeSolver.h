// Moves a sensor's pose until pieces of its rings lie on cones, z = offset + rho * slope. For a given pose
// each cone is a line fit, so the Gauss-Newton steps are only those of the pose. The offsets are drawn toward
// 0, which settles the height.
#pragma once

#include "core/Geometry.h"

#include <array>
#include <vector>

namespace rangeloom {

struct RingPoint {
    glm::dvec3 place;
    double time; // its place in the file, from 0 to 1
};

using RingPiece = std::vector<RingPoint>; // some points of one beam

// In a sweep that was corrected for motion, each point is seen from where the sensor was at its time.
struct SensorTrack {
    Pose start;
    glm::dvec3 travel{0.0};
};

enum class Motion { None, Fitted };

// Far from the answer, free offsets leave fewer false minima. But only held ones tell the rings on the ground
// from planes, and then only while the sensor is kept from sinking into the ground.
enum class FitPhase { FreeOffsets, FixedHeight, HeldOffsets, Final };

// The median of each coordinate.
glm::dvec3 middleOf(const std::vector<RingPiece>& pieces);

// The rotation nearest to `like` that has this z axis.
glm::dmat3 withAxis(const glm::dmat3& like, const glm::dvec3& up);

class ConeSolver {
public:
    // `up` is the cloud's.
    ConeSolver(const std::vector<RingPiece>& pieces, const SensorTrack& start, const glm::dvec3& up,
               Motion motion);

    void run(FitPhase phase);

    SensorTrack track() const { return {poseOf(m_axes, m_apex), m_travel}; }
    double cost() const { return m_cost; } // about the mean miss, in radians

    // False if many cones have one slope, as they do when seen from the plane of the ground.
    bool isFan() const;
    // False if each piece is a circle, which lies on a cone about any point of its axis.
    bool showsHeight() const { return m_piecesOfManyRanges >= 2; }

private:
    struct ConePoint : RingPoint {
        double perMetre; // turns a miss into an angle
        double miss = 0; // that angle, in the last step
        glm::dvec3 local = {};
        double rho = 0, weight = 0;
    };
    struct NormalEquations;

    bool step(FitPhase phase); // returns whether the pose has settled
    double offsetWeightIn(FitPhase phase) const;
    void addPiece(std::vector<ConePoint>& piece, double offsetWeight, NormalEquations& equations);

    std::vector<std::vector<ConePoint>> m_pieces;
    Motion m_motion;
    glm::dvec3 m_up, m_apex, m_travel;
    glm::dmat3 m_axes;
    double m_noise = 0.02; // the usual miss, in radians; at first about a degree
    double m_cost = INFINITY;
    std::vector<double> m_slopes;
    int m_piecesOfManyRanges = 0;
};

} // namespace rangeloom
