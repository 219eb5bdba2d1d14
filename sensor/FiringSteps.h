// The steps in azimuth between neighbours on a few of a sweep's rings, in half turns.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

constexpr int mostFiringsPerTurn = 16384;
constexpr double sameFiring = 2e-5; // two points of a ring that are this close are returns of one firing

enum class Spacing { Implausible, Uneven, Even };

class FiringSteps {
public:
    FiringSteps(const PolarPoints& polar, const SharedArray<std::uint16_t>& rings, int ringCount);

    // From one firing to the next, even if most returns are missing; 0 if there are no steps.
    double usual() const { return m_usual; }

    double mean() const { return multiplesOf(m_usual).unit; }

    double secondReturnShare() const
    {
        return m_secondReturns / std::max(1.0, m_secondReturns + double(m_steps.size()));
    }

    Spacing spacing() const;

    // The share of the short steps that are whole multiples of about `unit`, and the unit that they give on
    // average, which is far more exact than any one of them.
    struct Multiples {
        double share, unit;
    };
    Multiples multiplesOf(double unit) const;

private:
    std::vector<double> near(double step, double tolerance) const;

    std::vector<double> m_steps;
    double m_secondReturns = 0;
    double m_usual;
};

} // namespace rangeloom
