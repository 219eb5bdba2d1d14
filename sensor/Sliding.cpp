#include "sensor/Sliding.h"

#include "core/Parallel.h"
#include "sensor/FiringSteps.h"

namespace rangeloom {
namespace {

// A row as a line of slots, `perColumn` to each column. Each group of points takes one, in order.
class RowOfSlots {
public:
    RowOfSlots(const std::vector<PointInRow>& row, const std::vector<std::int32_t>& groups, double scale,
               const SlideRoom& room, LayerUse use)
        : m_room(room), m_perColumn(use == LayerUse::Any ? room.layers : 1)
    {
        m_places.reserve(groups.size());
        for (const std::int32_t first : groups)
            m_places.push_back(
                std::clamp(row[first].column * scale, 0.0, std::nextafter(double(room.width), 0.0)));
    }

    // The first slot that each group can have; nothing if one has none.
    std::optional<std::vector<int>> earliest() const
    {
        std::vector<int> slots(m_places.size());
        for (int i = 0, next = 0; i < std::ssize(slots); next = slots[i++] + 1) {
            slots[i] = std::max(next, m_perColumn * (int(m_places[i]) - m_room.slideColumns));
            if (slots[i] > lastSlotOf(i))
                return std::nullopt;
        }
        return slots;
    }

    // The column of each group.
    std::optional<std::vector<int>> placed() const
    {
        std::optional<std::vector<int>> slots = earliest();
        if (!slots)
            return std::nullopt;
        const std::vector<int> nearest = nearestSlots();
        for (int i = int(slots->size()) - 1, next = m_perColumn * m_room.width; i >= 0; --i) {
            next = std::min({next - 1, lastSlotOf(i), std::max(nearest[i], (*slots)[i])});
            (*slots)[i] = next / m_perColumn;
        }
        return slots;
    }

private:
    int lastSlotOf(int group) const
    {
        return m_perColumn * std::min(int(m_places[group]) + m_room.slideColumns + 1, m_room.width) - 1;
    }

    // The slots with the least sum of squared moves, if there were no limit to a move: groups that crowd each
    // other are pooled into runs of consecutive slots, each about the mean of their wishes.
    std::vector<int> nearestSlots() const
    {
        struct Run {
            double sum; // of each group's wish, less its number
            int count;
        };
        std::vector<Run> runs;
        for (int i = 0, rank = 0; i < std::ssize(m_places); ++i) {
            rank =
                i > 0 && int(m_places[i]) == int(m_places[i - 1]) ? std::min(rank + 1, m_perColumn - 1) : 0;
            Run run{(m_perColumn == 1 ? m_places[i] : m_perColumn * int(m_places[i]) + rank + 0.5) - i, 1};
            for (; !runs.empty() && runs.back().sum * run.count > run.sum * runs.back().count;
                 runs.pop_back())
                run = {run.sum + runs.back().sum, run.count + runs.back().count};
            runs.push_back(run);
        }
        std::vector<int> slots;
        for (const Run& run : runs) {
            for (int k = 0; k < run.count; ++k)
                slots.push_back(int(std::floor(run.sum / run.count)) + int(slots.size()));
        }
        return slots;
    }

    SlideRoom m_room;
    int m_perColumn;
    std::vector<double> m_places; // in columns
};

} // namespace

RowSlider::RowSlider(std::vector<std::vector<PointInRow>> rows, int width, double columnDeg)
    : m_rows(std::move(rows)), m_width(width), m_sameFiringColumns(float(180 * sameFiring / columnDeg))
{
    constexpr float mostColumns = 0.1f; // in a very fine image, points of one direction still share a column
    m_sameFiringColumns = std::min(m_sameFiringColumns, mostColumns);
    parallelEach(std::ssize(m_rows), [&](std::int64_t row) {
        std::stable_sort(m_rows[row].begin(), m_rows[row].end(),
                         [](auto& a, auto& b) { return a.column < b.column; });
    });
}

double RowSlider::secondReturnShare() const
{
    constexpr float wider =
        3; // by chance, twice as many pairs lie between one and three times that angle apart
    std::int64_t together = 0, nearly = 0, points = 0;
    for (const std::vector<PointInRow>& row : m_rows) {
        points += std::ssize(row);
        for (size_t i = 1; i < row.size(); ++i) {
            const float apart = row[i].column - row[i - 1].column;
            together += apart <= m_sameFiringColumns;
            nearly += apart > m_sameFiringColumns && apart <= wider * m_sameFiringColumns;
        }
    }
    return together > 2 * nearly ? double(together) / double(points) : 0;
}

std::vector<std::int32_t> RowSlider::groupsOf(const std::vector<PointInRow>& row, int layers,
                                              LayerUse use) const
{
    std::vector<std::int32_t> starts;
    starts.reserve(row.size());
    for (std::int32_t i = 0; i < std::ssize(row); ++i) {
        if (i == 0 || use == LayerUse::Any || i - starts.back() == layers ||
            row[i].column - row[starts.back()].column > m_sameFiringColumns)
            starts.push_back(i);
    }
    return starts;
}

bool RowSlider::fits(const SlideRoom& room, LayerUse use) const
{
    return std::all_of(m_rows.begin(), m_rows.end(), [&](const std::vector<PointInRow>& row) {
        return RowOfSlots(row, groupsOf(row, room.layers, use), double(room.width) / m_width, room, use)
            .earliest()
            .has_value();
    });
}

SharedArray<std::uint16_t> RowSlider::columns(std::int64_t points, int layers, int slideColumns) const
{
    SharedArray<std::uint16_t> result(blocksFor(points) * blockPoints, 0);
    parallelEach(std::ssize(m_rows), [&](std::int64_t index) {
        const std::vector<PointInRow>& row = m_rows[index];
        for (const LayerUse use : {LayerUse::ReturnsOnly, LayerUse::Any}) {
            const std::vector<std::int32_t> groups = groupsOf(row, layers, use);
            if (const auto placed =
                    RowOfSlots(row, groups, 1, {m_width, layers, slideColumns}, use).placed()) {
                for (size_t i = 0, group = 0; i < row.size(); ++i) {
                    group += group + 1 < groups.size() && i == size_t(groups[group + 1]);
                    result[row[i].index] = std::uint16_t((*placed)[group]);
                }
                return;
            }
        }
        for (const PointInRow& point : row)
            result[point.index] = std::uint16_t(std::clamp(int(point.column), 0, m_width - 1));
    });
    return result;
}

} // namespace rangeloom
