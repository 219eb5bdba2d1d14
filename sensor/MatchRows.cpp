#include "sensor/MatchRows.h"

#include <set>

namespace rangeloom {
namespace {

// Pairs the sweep's beams with the model's, keeping their order, at the least sum of `cost`.
template <class Cost>
std::vector<int> alignInOrder(int own, int theirs, const Cost& cost)
{
    const int spare = theirs - own;
    std::vector<std::vector<double>> best(own, std::vector<double>(spare + 1));
    for (int i = 0; i < own; ++i) {
        double before = i == 0 ? 0 : INFINITY;
        for (int skipped = 0; skipped <= spare; ++skipped) {
            before = i == 0 ? 0 : std::min(before, best[i - 1][skipped]);
            best[i][skipped] = before + cost(i, i + skipped);
        }
    }
    std::vector<int> match(own);
    for (int i = own - 1, skipped = spare; i >= 0; --i) {
        skipped = int(std::min_element(best[i].begin(), best[i].begin() + skipped + 1) - best[i].begin());
        match[i] = i + skipped;
    }
    return match;
}

// Where the sweep's beam has most of its points.
double apartDeg(const Sweep& sweep, int beam, const Beam& other)
{
    return std::abs(sweep.beams[beam].elevationDegAt(sweep.typicalRhoM[beam]) -
                    other.elevationDegAt(sweep.typicalRhoM[beam]));
}

bool differOnlyByAShift(const Sweep& sweep, const SensorModel& model, const std::vector<int>& rows,
                        double spacingDeg)
{
    constexpr double mostShiftDeg = 1.5; // first-generation Ousters differ by over 1 degree
    std::vector<double> shiftsDeg;
    for (size_t beam = 0; beam < rows.size(); ++beam)
        shiftsDeg.push_back(sweep.beams[beam].elevationDeg - model.beams[rows[beam]].elevationDeg);
    const auto [least, most] = std::minmax_element(shiftsDeg.begin(), shiftsDeg.end());
    return std::abs(median(shiftsDeg)) < mostShiftDeg && *most - *least < spacingDeg;
}

// It is empty unless each beam has a row of its own.
RowMatch judged(const Sweep& sweep, const SensorModel& model, std::vector<int> rows)
{
    if (std::set(rows.begin(), rows.end()).size() < sweep.beams.size())
        return {};
    double sumDeg = 0, mostDeg = 0;
    for (int beam = 0; beam < std::ssize(rows); ++beam) {
        const double offDeg = apartDeg(sweep, beam, model.beams[rows[beam]]);
        sumDeg += offDeg;
        mostDeg = std::max(mostDeg, offDeg);
    }
    // Any one beam may be two rows off, and all of them half a row on average. The fit of a tilted sweep is
    // less certain by about its residual.
    const double spacingDeg = (model.fovUpDeg - model.fovDownDeg) / model.height,
                 meanDeg = sumDeg / double(rows.size());
    const bool fits =
        mostDeg <= 2 * (spacingDeg + sweep.residualDeg) && meanDeg <= 0.5 * spacingDeg + sweep.residualDeg;
    const bool isSameMake =
        fits || (rows.size() == model.beams.size() && differOnlyByAShift(sweep, model, rows, spacingDeg));
    return {std::move(rows), meanDeg, fits, isSameMake, isSameMake || sweep.source == RingSource::Field};
}

std::vector<int> rowsByRingNumber(const Sweep& sweep, const SensorModel& model)
{
    std::vector<int> rows;
    for (const Beam& beam : sweep.beams) {
        const auto same = std::find_if(model.beams.begin(), model.beams.end(),
                                       [&](const Beam& b) { return b.ring && b.ring == beam.ring; });
        if (same != model.beams.end())
            rows.push_back(int(same - model.beams.begin()));
    }
    return rows;
}

// Two stacked sensors have beams of nearly one elevation, whose order can differ from scan to scan.
std::vector<int> rowsByNearestBeam(const Sweep& sweep, const SensorModel& model)
{
    std::vector<int> rows;
    for (int beam = 0; sweep.isStacked && beam < std::ssize(sweep.beams); ++beam) {
        const auto nearer = [&](const Beam& a, const Beam& b) {
            return apartDeg(sweep, beam, a) < apartDeg(sweep, beam, b);
        };
        rows.push_back(
            int(std::min_element(model.beams.begin(), model.beams.end(), nearer) - model.beams.begin()));
    }
    return rows;
}

} // namespace

RowMatch matchRows(const Sweep& sweep, const SensorModel& model)
{
    if (sweep.beams.size() > model.beams.size())
        return {};
    RowMatch byNumber = judged(sweep, model, rowsByRingNumber(sweep, model));
    if (byNumber.fits)
        return byNumber;
    if (RowMatch nearest = judged(sweep, model, rowsByNearestBeam(sweep, model)); nearest.fits)
        return nearest;
    const auto cost = [&](int beam, int row) { return apartDeg(sweep, beam, model.beams[row]); };
    RowMatch inOrder = judged(sweep, model, alignInOrder(int(sweep.beams.size()), model.height, cost));
    // Where neither fits, the numbers still hold if they run the same way as the model's.
    const bool numbersRunAlike =
        !byNumber.rowOfBeam.empty() && std::is_sorted(byNumber.rowOfBeam.begin(), byNumber.rowOfBeam.end());
    return !inOrder.fits && numbersRunAlike && 2 * sweep.beams.size() > model.beams.size() ? byNumber
                                                                                           : inOrder;
}

SharedArray<std::uint16_t> rowsOfPoints(const Sweep& sweep, const RowMatch& match,
                                        std::uint16_t placeholderRow)
{
    const std::vector<int>& rowOf = match.rowOfBeam;
    if (sweep.placeholders.empty() && std::is_sorted(rowOf.begin(), rowOf.end()) &&
        rowOf.back() + 1 == std::ssize(rowOf))
        return sweep.rows;
    SharedArray<std::uint16_t> rows(sweep.rows.size());
    std::transform(sweep.rows.begin(), sweep.rows.end(), rows.begin(),
                   [&](int beam) { return std::uint16_t(rowOf[beam]); });
    for (const std::int32_t i : sweep.placeholders)
        rows[i] = placeholderRow;
    return rows;
}

} // namespace rangeloom
