#include "io/clouds/TextCloud.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/UsualFields.h"
#include "io/clouds/Degrees.h"
#include "io/clouds/TextHead.h"

namespace rangeloom {
namespace {

// Parses rows into one float64 field for each column of numbers.
class TextColumns {
public:
    TextColumns(const TextHead& head, std::int64_t rows) : m_head(head), m_hasSomeText(head.columns.size())
    {
        RecordLayout layout{{}, rows};
        for (const TextHead::Column& column : head.columns)
            layout.fields.push_back({column.holdsNumbers ? "" : "_", Scalar::of<double>()});
        layout.checkLimits();
        m_fields = layout.allocate();
    }

    void parse(std::int64_t row, std::string_view line) const
    {
        thread_local std::vector<std::string_view> cells;
        m_head.dialect.split(line, cells);
        checkLength(line, cells);
        cells.resize(m_fields.size());
        for (size_t column = 0; column < m_fields.size(); ++column) {
            if (!m_fields[column].storage)
                continue;
            const std::optional<double> value = m_head.dialect.number(cells[column]);
            if (!value && !mayHoldText(column))
                fail("{} is not a number{}", excerpt(cells[column]),
                     cells[column].find_first_of(",.") == std::string_view::npos ? ""
                     : m_head.dialect.hasDecimalCommas ? " with a decimal comma, as those before it are"
                                                       : " with a decimal point, as those before it are");
            if (!value)
                m_hasSomeText[column] = true;
            m_fields[column].data<double>()[row] = value.value_or(NAN);
        }
        int emptyAxes = 0;
        for (const AxisColumn& axis : m_head.axes) {
            emptyAxes += cells[axis.column].empty();
            m_fields[axis.column].data<double>()[row] *= axis.metresPerUnit;
        }
        if (emptyAxes % 3 != 0)
            fail("one of its x, y and z is empty");
    }

    // With x, y and z first.
    Table table(std::int64_t rows) const
    {
        std::vector<Field> fields(3), before;
        std::vector<std::string> leftOut, mixed;
        for (size_t column = 0; column < m_fields.size(); ++column) {
            const std::string& title = m_head.columns[column].title;
            const auto axis =
                std::ranges::find(m_head.axes, column, &AxisColumn::column) - m_head.axes.begin();
            Field field = m_fields[column];
            field.name = axis < 3 ? std::string(1, "xyz"[axis])
                         : title.empty() && (m_head.hasTitles || column < m_head.axes[0].column)
                             ? fmt::format("value{}", column + 1)
                             : title;
            if (m_hasSomeText[column])
                mixed.push_back(excerpt(field.name));
            const bool isSpacer = !m_head.hasTitles && axis == 3 && column < m_head.axes[2].column &&
                                  field.storage &&
                                  std::all_of(field.data<double>(), field.data<double>() + rows,
                                              [](double value) { return std::isnan(value); });
            if (isSpacer)
                continue;
            if (!field.storage)
                leftOut.push_back(title.empty() ? std::to_string(column + 1) : excerpt(title));
            else if (axis < 3)
                fields[axis] = field;
            else
                (m_head.hasTitles || column > m_head.axes[0].column ? fields : before).push_back(field);
        }
        const std::vector<std::string> notes =
            m_head.hasTitles ? std::vector<std::string>() : nameUntitledColumns(fields);
        fields.insert(fields.end(), before.begin(), before.end());
        Table table = tableOf(fields, rows);
        table.notes = notes;
        if (!before.empty())
            table.notes.push_back(fmt::format("it has no titles, and x, y and z are taken from column {} on, "
                                              "after what looks like a point's number or time",
                                              m_head.axes[0].column + 1));
        if (!mixed.empty())
            table.notes.push_back("some cells are not numbers, and are taken as NaN, in " + joined(mixed));
        if (!leftOut.empty())
            table.notes.push_back("left out the columns that hold text: " + joined(leftOut));
        return table;
    }

private:
    // A point's name or its description may be a number in one row and a word in the next.
    bool mayHoldText(size_t column) const
    {
        const bool isAxis = std::ranges::count(m_head.axes, column, &AxisColumn::column) > 0;
        return !isAxis && (m_head.hasTitles || column < m_head.axes[0].column);
    }

    // A description at the end may be missing, or have several words. A spreadsheet ends a row with empty
    // cells, which were dropped.
    void checkLength(std::string_view line, const std::vector<std::string_view>& cells) const
    {
        const size_t count = m_fields.size();
        if (cells.size() == count)
            return;
        const char separator = m_head.dialect.separator;
        const auto isNumber = [&](size_t column) { return m_head.dialect.number(cells[column]).has_value(); };
        const bool fits =
            cells.size() > count
                ? !m_fields.back().storage || !isNumber(count) ||
                      (!isNumber(count - 1) && mayHoldText(count - 1))
                : (separator != ' ' && size_t(std::ranges::count(line, separator)) + 1 >= count) ||
                      std::none_of(m_fields.begin() + std::ssize(cells), m_fields.end(),
                                   [](const Field& f) { return f.storage != nullptr; });
        if (!fits)
            fail("it has {}, where {} {}", counted(std::ssize(cells), "value"),
                 m_head.hasTitles ? "the titles are" : "the first row has", count);
    }

    const TextHead& m_head;
    mutable std::vector<std::atomic<bool>> m_hasSomeText; // of each column of numbers
    std::vector<Field> m_fields;                          // those of text have no storage
};

bool holdsWholeNumbersUpTo(const Field& field, double greatest)
{
    return std::all_of(field.data<double>(), field.data<double>() + field.rows, [&](double value) {
        return value >= 0 && value <= greatest && value == std::floor(value);
    });
}

std::string formatOfText(const TextHead& head)
{
    const char separator = head.dialect.separator;
    return fmt::format("text, with {}{}",
                       separator == ' '    ? "spaces"
                       : separator == '\t' ? "tabs"
                       : separator == ','  ? "commas"
                       : separator == ';'  ? "semicolons"
                                           : "bars",
                       head.dialect.hasDecimalCommas ? " and decimal commas" : "");
}

} // namespace

void narrowTextFields(Table& table)
{
    std::vector<Field>& fields = table.fields;
    const auto narrow = [&](const Field* field, Scalar type) {
        fields[field - fields.data()] = field->converted(type);
    };
    const auto isByte = [](const Field* part) { return holdsWholeNumbersUpTo(*part, UINT8_MAX); };
    if (const auto colour = colourComponents(fields); colour && std::ranges::all_of(*colour, isByte)) {
        for (const Field* part : *colour)
            narrow(part, Scalar::of<std::uint8_t>());
    }
    if (const auto normal = normalComponents(fields)) {
        for (const Field* part : *normal)
            narrow(part, Scalar::of<float>());
    }
    if (const Field* intensity = intensityField(fields))
        narrow(intensity, Scalar::of<float>());
    for (const Field* ring : ringFields(fields)) {
        if (holdsWholeNumbersUpTo(*ring, UINT16_MAX))
            narrow(ring, Scalar::of<std::uint16_t>());
    }
}

void checkTextCloud(const InputFile& file)
{
    readTextHead(file);
}

Table readTextCloud(const InputFile& file, const ReadOptions&, const Progress& progress)
{
    const TextHead head = readTextHead(file);
    std::atomic<std::int64_t> laterCounts = 0; // a .pts of several scans has a count before each
    std::atomic<bool> hasNumberedComments = false;
    const auto holdsPoint = [&](std::string_view line) {
        const std::optional<std::int64_t> count = head.count ? countOnLine(line) : std::nullopt;
        if (count)
            laterCounts += *count;
        if (line.starts_with('#') && line.size() > 1 && std::isdigit(std::uint8_t(line[1])))
            hasNumberedComments = true;
        return !count && holdsCells(line);
    };
    const TextIndex index(file, head.start, holdsPoint, progress);
    const std::int64_t promised = head.count.value_or(index.rows()) + laterCounts;
    if (index.rows() < promised)
        fail("it is cut short: it promises {} points, and holds {}", countText(promised),
             countText(index.rows()));
    // Each value takes a separator at least. A small file goes on, to be refused by its line number.
    if (index.rows() * std::ssize(head.columns) > std::max(file.size(), limits::headerBytes))
        fail("most of its rows have fewer than its {} columns", head.columns.size());

    const TextColumns columns(head, index.rows());
    index.forEachRow(
        0, index.rows(), [&](std::int64_t row, std::string_view line) { columns.parse(row, line); },
        progress);
    Table table = columns.table(index.rows());
    if (index.rows() > promised)
        table.notes.push_back(fmt::format("it promises {} points; all the {} that it holds are read",
                                          countText(promised), countText(index.rows())));
    if (hasNumberedComments)
        table.notes.emplace_back("rows that start with # are taken as comments, also where a number follows");
    refuseDegreesByShape(table);
    narrowTextFields(table);
    table.format = formatOfText(head);
    return table;
}

} // namespace rangeloom
