// The host's side of point-to-plane ICP for one pair of scans: it solves each step that
// gpu/alignment/MatchStage.h sums, and narrows the scale of the residuals that count.
#pragma once

#include "core/Geometry.h"
#include "gpu/alignment/MatchStage.h"

namespace rangeloom {

// A symmetric 6x6 matrix, over a small motion in the first scan's frame: metres along x, y and z, and then
// radians about them.
using Information = std::array<double, 36>;

struct IcpResult {
    Pose motion; // of the second sensor, in the frame of the first
    // The inverse of the motion's covariance. It is zero along what the scene does not fix, and there the
    // motion is as it was given.
    Information information = {};
    int fixedDirections = 0; // of the six; 0 where the scans share too little
    double correctionM = 0;  // how far it has moved a point at the scene's typical range
    double excessM = 0;      // the same, but for the first half degree of its turn, which cleaning allows
    double matchedM2 = 0,
           gainedM2 = 0; // the area that fits, and how much more that is than under the given motion
};

// How far off a given motion may be, for ICP to start from; and how far once it has been aligned roughly.
constexpr double coarseScaleM = 1.5, fineScaleM = 0.2;

// What the poses around a pair say of the sensor's way.
enum class Travel { Unsteady, Steady };

class Icp {
public:
    Icp(const Pose& motion, Travel travel, double scaleM, double typicalRangeM);

    bool isDone() const { return m_phase == Phase::Done; }
    const IcpResult& result() const { return m_result; }

    MatchJob nextJob(const SurfacePair& secondIntoFirst);
    void step(const MatchSums& sums);

private:
    enum class Phase {
        Baseline, // measures how much fits under the given motion
        Survey,   // finds the weak directions
        Narrowing,
        Done,
    };

    // One of the least fixed directions of the last step. Turns are in metres at the lever's end.
    struct WeakDirection {
        std::array<double, 6> motion;
        double share; // of the weight
    };

    bool isFinest() const { return m_phase == Phase::Baseline || m_scaleM <= m_finestM; }
    bool isFree(size_t weak, const MatchSums& sums) const;
    double move(const MatchSums& sums); // returns how far
    void findWeakDirections(const MatchSums& sums);
    void restartAt(const Pose& motion, double scaleM);
    void giveUp();
    bool followsTraffic() const;
    void finish();

    Pose m_given;
    IcpResult m_result;
    Travel m_travel;
    bool m_keepsTravel = false; // the way along the given motion is left as it is
    double m_leverM;            // makes a turn comparable with a shift
    double m_finestM, m_startM, m_scaleM;
    Phase m_phase = Phase::Baseline;
    std::array<WeakDirection, mostFreeDirections> m_weak{};
    double m_givenM2 = 0;
    int m_every = 1, m_stepsAtScale = 0;
};

} // namespace rangeloom
