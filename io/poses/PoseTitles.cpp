// From a row of titles to the columns of a table. Titles are understood in full, or refused.
#include "core/Text.h"
#include "io/clouds/CloudFormats.h"
#include "io/poses/ColumnTitle.h"
#include "io/poses/PoseLayout.h"

#include <algorithm>

namespace rangeloom {
namespace {

class Titles {
public:
    explicit Titles(std::vector<std::string> texts) : m_texts(std::move(texts))
    {
        for (const std::string& text : m_texts)
            m_titles.push_back(titleOf(text));
        adoptBareQuaternion();
    }

    size_t size() const { return m_titles.size(); }
    bool namesPoses() const { return std::ranges::count_if(m_titles, &ColumnTitle::isOfPose) >= 3; }
    bool isWhole() const
    {
        return has(ColumnTitle::Position, 3) &&
               (has(ColumnTitle::Quaternion, 4) || has(ColumnTitle::Angle, 3));
    }

    // Without the words around them, as in "# format: t x y z qx qy qz qw in metres".
    Titles trimmed() const
    {
        const auto isKnown = [](const std::string& text) { return titleOf(text).role != ColumnTitle::Other; };
        const auto first = std::find_if(m_texts.begin(), m_texts.end(), isKnown);
        return Titles(
            {first, std::max(first, std::find_if(m_texts.rbegin(), m_texts.rend(), isKnown).base())});
    }

    PoseColumns columns(const Cells& firstRow) const
    {
        PoseColumns columns{.count = size(), .isTitled = true};
        setLayouts(columns);
        setTime(columns, firstRow);
        setIndex(columns, firstRow);
        if (!columns.time && !columns.index && m_texts[0].empty()) { // pandas leaves its index untitled
            columns.time = 0;
            columns.timeMayBeIndex = true;
        }
        return columns;
    }

    [[noreturn]] void refuse(std::string_view lack) const
    {
        constexpr size_t mostShown = 8;
        std::vector<std::string> unknown;
        for (size_t i = 0; i < size() && unknown.size() < mostShown; ++i) {
            if (m_titles[i].role == ColumnTitle::Other)
                unknown.push_back(excerpt(m_texts[i]));
        }
        fail("its titles do not name {}{}. A pose is x, y and z in metres, with qx, qy, qz and qw, or roll, "
             "pitch and "
             "yaw, or r11 to r33",
             lack, unknown.empty() ? "" : "; not understood: " + joined(unknown));
    }

private:
    // In "x y z x y z w" or "tx ty tz w x y z", the three bare letters beside the w are the quaternion's.
    void adoptBareQuaternion()
    {
        const auto isBare = [&](size_t i, int part) {
            return i < size() && m_titles[i].isBare && m_titles[i].part == part;
        };
        for (size_t w = 0; w < size(); ++w) {
            for (const size_t x : {w + 1, w - 3}) {
                if (isBare(w, 3) && isBare(x, 0) && isBare(x + 1, 1) && isBare(x + 2, 2) &&
                    !has(ColumnTitle::Quaternion, 4)) {
                    for (size_t i = x; i < x + 3; ++i)
                        m_titles[i].role = ColumnTitle::Quaternion;
                }
            }
        }
    }

    bool has(ColumnTitle::Role role, int parts, int first = 0) const
    {
        for (int part = first; part < first + parts; ++part) {
            if (std::ranges::none_of(m_titles,
                                     [&](const ColumnTitle& t) { return t.role == role && t.part == part; }))
                return false;
        }
        return true;
    }

    // Throws where two titles have an equal claim.
    std::optional<size_t> find(ColumnTitle::Role role, int part = 0) const
    {
        std::optional<size_t> best, rival;
        for (size_t i = 0; i < size(); ++i) {
            if (m_titles[i].role != role || m_titles[i].part != part)
                continue;
            if (!best || m_titles[i].rank > m_titles[*best].rank) {
                best = i;
                rival.reset();
            } else if (m_titles[i].rank == m_titles[*best].rank) {
                rival = i;
            }
        }
        if (best && rival)
            fail("the titles {} and {} may mean the same; rename or remove one", excerpt(m_texts[*best]),
                 excerpt(m_texts[*rival]));
        return best;
    }

    // Columns that name no unit have that of the others.
    std::vector<PoseLayout::Column> findAll(ColumnTitle::Role role, const std::vector<int>& parts) const
    {
        std::vector<PoseLayout::Column> found;
        double shared = 1;
        for (const int part : parts) {
            found.push_back({find(role, part).value_or(0)});
            shared = m_titles[found.back().cell].scale.value_or(shared);
        }
        for (PoseLayout::Column& column : found)
            column.scale = m_titles[column.cell].scale.value_or(shared);
        return found;
    }

    void setLayouts(PoseColumns& columns) const
    {
        using enum ColumnTitle::Role;
        const int corner = has(MatrixEntry, 3) ? 0 : 11; // r00 or r11
        const bool hasMatrix = has(MatrixEntry, 3, corner) && has(MatrixEntry, 3, corner + 10) &&
                               has(MatrixEntry, 3, corner + 20);
        const bool matrixHasPosition = hasMatrix && find(MatrixEntry, corner + 3) &&
                                       find(MatrixEntry, corner + 13) && find(MatrixEntry, corner + 23);
        if (!matrixHasPosition && !has(Position, 3))
            refuse("a position");
        const auto position = matrixHasPosition ? findAll(MatrixEntry, {corner + 3, corner + 13, corner + 23})
                                                : findAll(Position, {0, 1, 2});
        PoseLayout layout{{position[0], position[1], position[2]}};
        columns.namesPositionUnit = m_titles[position[0].cell].scale.has_value();
        if (hasMatrix) {
            for (const int row : {corner, corner + 10, corner + 20})
                std::ranges::copy(findAll(MatrixEntry, {row, row + 1, row + 2}),
                                  std::back_inserter(layout.rotation));
            columns.layouts = {layout};
        } else if (has(Quaternion, 4)) {
            columns.layouts = {
                {layout.position, PoseLayout::Rotation::Quaternion, findAll(Quaternion, {0, 1, 2, 3})}};
        } else if (const int q = has(NumberedQuaternion, 1) ? 0 : 1; has(NumberedQuaternion, 4, q)) {
            const auto cells = findAll(NumberedQuaternion, {q, q + 1, q + 2, q + 3});
            columns.setQuaternion(layout, {cells[0].cell, cells[1].cell, cells[2].cell, cells[3].cell});
            if (q == 0) // q0 is the usual name of w
                std::swap(columns.layouts[0], columns.layouts[1]);
            columns.hasUsualLayout = q == 0;
        } else if (has(Angle, 3)) {
            const auto angles = findAll(Angle, {0, 1, 2});
            if (std::ranges::any_of(
                    angles, [&](const auto& angle) { return m_titles[angle.cell].scale.has_value(); }))
                columns.layouts = {{layout.position, PoseLayout::Rotation::Angles, angles}};
            else
                columns.setAngles(layout, {angles[0].cell, angles[1].cell, angles[2].cell});
        } else {
            refuse("a whole rotation");
        }
    }

    void setTime(PoseColumns& columns, const Cells& firstRow) const
    {
        const auto time = find(ColumnTitle::Time), nanoseconds = find(ColumnTitle::Nanoseconds);
        const bool isSplit = time && nanoseconds && m_titles[*time].scale.value_or(1) == 1 &&
                             !m_texts[*time].starts_with('%') && parseNumber<std::int64_t>(firstRow[*time]) &&
                             numberIn(firstRow[*nanoseconds]) < 1e9;
        const bool prefersNanoseconds =
            nanoseconds && !isSplit && (!time || m_titles[*nanoseconds].rank > m_titles[*time].rank);
        columns.time = prefersNanoseconds ? nanoseconds : time;
        if (isSplit)
            columns.nanoseconds = nanoseconds;
        if (const auto scale = columns.time ? m_titles[*columns.time].scale : std::nullopt)
            columns.timeUnitsPerSecond = std::round(1 / *scale);
    }

    void setIndex(PoseColumns& columns, const Cells& firstRow) const
    {
        for (size_t i = 0; i < size(); ++i) {
            if (m_titles[i].role == ColumnTitle::Body)
                columns.body = i;
            if (m_titles[i].role != ColumnTitle::Index)
                continue;
            const bool hasNumber =
                numberInName(firstRow[i]).has_value(); // ROS's "frame_id" holds a word, such as "map"
            if (!hasNumber && findCloudFormat(Path(firstRow[i])) && !columns.time)
                fail("its column {} names scans that have no numbers, by which poses are paired",
                     excerpt(m_texts[i]));
            if (hasNumber && (!columns.index || m_titles[i].rank > m_titles[*columns.index].rank))
                columns.index = i;
        }
    }

    std::vector<std::string> m_texts;
    std::vector<ColumnTitle> m_titles;
};

// What is in brackets belongs to the title before it, and a lone '#' to none.
Titles titlesOf(const Cells& cells)
{
    std::vector<std::string> texts;
    const auto isOpen = [](const std::string& text) {
        return text.find_last_of("[(") + 1 > text.find_last_of("])") + 1;
    };
    for (const std::string_view cell : cells) {
        if (!texts.empty() && (cell.starts_with('[') || cell.starts_with('(') || isOpen(texts.back())))
            texts.back().append(" ").append(cell);
        else if (cell != "#" && cell != "%")
            texts.emplace_back(cell);
    }
    while (!texts.empty() && texts.back().empty())
        texts.pop_back();
    return Titles(texts);
}

std::optional<Cells> cellsIfTheyFit(const Titles& titles, std::string_view row)
try {
    return cellsUnder({.count = titles.size(), .isTitled = true}, row);
} catch (const DataError&) {
    return std::nullopt;
}

} // namespace

std::optional<PoseColumns> columnsOfTitles(const std::vector<std::string_view>& head,
                                           std::string_view firstRow)
{
    constexpr size_t leastMatrixCells = 12;
    for (auto line = head.rbegin(); line != head.rend(); ++line) {
        const Titles strict = titlesOf(strictCells(*line)), loose = titlesOf(looseCells(*line));
        for (const Titles& titles : {strict, loose, loose.trimmed()}) {
            if (const auto cells = cellsIfTheyFit(titles, firstRow); cells && titles.namesPoses())
                return titles.columns(*cells);
        }
        if (isComment(*line) ? loose.isWhole() : loose.namesPoses())
            cellsUnder({.count = strict.size(), .isTitled = true}, firstRow); // says what does not fit
        // A matrix shows by itself whether it was read right.
        const bool hasLetters =
            lowered(*line).find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos;
        if (!isComment(*line) && hasLetters && strict.size() < leastMatrixCells &&
            cellsIfTheyFit(strict, firstRow))
            strict.refuse("a position");
    }
    return std::nullopt;
}

} // namespace rangeloom
