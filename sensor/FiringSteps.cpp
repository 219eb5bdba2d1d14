#include "sensor/FiringSteps.h"

namespace rangeloom {

FiringSteps::FiringSteps(const PolarPoints& polar, const SharedArray<std::uint16_t>& rings, int ringCount)
{
    constexpr int sampledRings = 6;
    const int every = ringCount / sampledRings + 1;
    std::vector<std::vector<float>> azimuths(ringCount);
    std::vector<char> wanted(ringCount);
    for (int row = every / 2; row < ringCount; row += every)
        wanted[row] = 1;
    forEachRun(rings, polar.size, [&](int row, std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; wanted[row] && i < end; ++i) {
            if (polar.isValid(i))
                azimuths[row].push_back(polar.azimuth[i]);
        }
    });
    for (std::vector<float>& ring : azimuths) {
        std::sort(ring.begin(), ring.end());
        for (size_t i = 1; i < ring.size(); ++i) {
            if (ring[i] - ring[i - 1] > sameFiring)
                m_steps.push_back(ring[i] - ring[i - 1]);
            else
                ++m_secondReturns;
        }
    }
    // Where returns are lost, the median spans several firings, and single steps are still the most frequent.
    // With over three quarters lost, a column for each firing would leave little of a picture.
    constexpr int mostSpanned = 3;
    constexpr double tolerance = 0.15, leastShare = 0.23;
    m_usual = median(m_steps);
    const size_t atMedian = near(m_usual, tolerance).size();
    for (int firings = mostSpanned; firings > 1 && 2 * atMedian < m_steps.size(); --firings) {
        const std::vector<double> single = near(m_usual / firings, tolerance);
        if (single.size() >= atMedian && double(single.size()) > leastShare * double(m_steps.size())) {
            m_usual = median(single);
            break;
        }
    }
}

std::vector<double> FiringSteps::near(double step, double tolerance) const
{
    std::vector<double> found;
    std::copy_if(m_steps.begin(), m_steps.end(), std::back_inserter(found),
                 [&](double each) { return std::abs(each - step) < tolerance * step; });
    return found;
}

Spacing FiringSteps::spacing() const
{
    constexpr double coarsestStep = 10.01 / 180; // no LiDAR fires less often than every 10 degrees
    constexpr double tolerance = 0.25, leastEvenShare = 0.35; // lost returns and jitter make the other steps
    if (m_usual > coarsestStep || m_usual < 2.0 / mostFiringsPerTurn)
        return Spacing::Implausible;
    return double(near(m_usual, tolerance).size()) > leastEvenShare * double(m_steps.size())
               ? Spacing::Even
               : Spacing::Uneven;
}

FiringSteps::Multiples FiringSteps::multiplesOf(double unit) const
{
    constexpr double longest = 4.5, tolerance = 0.3; // in units
    double all = 0, whole = 0, sum = 0, units = 0;
    for (const double step : m_steps) {
        const double multiple = std::round(step / unit);
        all += step < longest * unit;
        if (step < longest * unit && std::abs(step / unit - multiple) < tolerance) {
            ++whole;
            sum += step;
            units += multiple;
        }
    }
    return {whole / std::max(1.0, all), units > 0 ? sum / units : unit};
}

} // namespace rangeloom
