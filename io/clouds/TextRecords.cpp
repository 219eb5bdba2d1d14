// The rows of a PCD or a PLY as text, in the types that its header declares.
#include "io/clouds/Records.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/clouds/TextIndex.h"

namespace rangeloom {
namespace {

bool isSeparator(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == ',' || c == ';';
}

bool holdsRow(std::string_view line)
{
    const auto* first = std::find_if_not(line.begin(), line.end(), isSeparator);
    return first != line.end() && *first != '#' && *first != '\0'; // PCL may pad a file with zeros
}

class RowParser {
public:
    RowParser(std::string_view line, std::int64_t expected)
        : m_line(line), m_at(line.data()), m_expected(expected)
    {
    }

    void parse(const std::vector<Field>& fields, std::int64_t row)
    {
        for (const Field& field : fields) {
            const bool padding = field.storage == nullptr;
            field.type.visit([&](auto zero) {
                double unused = 0;
                for (int i = 0; i < field.count; ++i)
                    padding ? next(unused, field)
                            : next(field.data<decltype(zero)>()[row * field.count + i], field);
            });
        }
        if (std::find_if_not(m_at, end(), isSeparator) != end() || (m_bareComma && m_noComma))
            failShape();
    }

private:
    const char* end() const { return m_line.data() + m_line.size(); }

    template <class T>
    void next(T& to, const Field& field)
    {
        const char* gap = m_at;
        int commas = 0, semicolons = 0;
        for (; m_at != end() && isSeparator(*m_at); ++m_at) {
            commas += *m_at == ',';
            semicolons += *m_at == ';';
        }
        if (m_at == end())
            failShape();
        if (gap != m_line.data()) {
            m_bareComma |= commas == 1 && m_at - gap == 1;
            m_noComma |= commas == 0;
        }
        if (commas + semicolons > (gap == m_line.data() ? 0 : 1))
            fail("the value of {} is empty", field.name);
        const auto [stop, error] = std::from_chars(m_at, end(), to);
        const char* wordEnd = std::find_if(stop, end(), isSeparator);
        const std::string_view word(m_at, wordEnd - m_at);
        if ((error != std::errc() || stop != wordEnd) && !parseStoredNumber(word, to))
            fail("{} is not a {} number, as {} must be", excerpt(word), field.type.name(), field.name);
        m_at = wordEnd;
    }

    [[noreturn]] void failShape() const
    {
        if (m_line.find(',') != std::string_view::npos && std::ssize(words(m_line, " \t\r;")) == m_expected)
            fail("it has decimal commas; numbers need a decimal point");
        const auto found = std::ssize(words(m_line, " \t\r;,"));
        if (found == m_expected)
            fail("it mixes commas with other separators");
        fail("it has {} values, where the header promises {}", found, m_expected);
    }

    std::string_view m_line;
    const char* m_at;
    std::int64_t m_expected;
    bool m_bareComma = false, m_noComma = false;
};

Table readAsDeclared(const InputFile& file, const RecordLayout& layout, AfterRows after,
                     const Progress& progress)
{
    layout.checkLimits();
    // A value takes a digit and a separator. A small file goes on, to be refused by its line number.
    const std::int64_t leastBytes = 2 * layout.rows * layout.rowValues() - 1;
    if (leastBytes > std::max(file.size() - layout.offset, limits::headerBytes / 16))
        fail("it is cut short: {} bytes cannot hold the {} points that the header promises", file.size(),
             countText(layout.rows));

    std::vector<Field> fields = layout.allocate();
    const TextIndex index(file, {layout.offset, layout.firstLine}, holdsRow, progress, layout.rows + 1);
    const auto parseRow = [&, values = layout.rowValues()](std::int64_t row, std::string_view line) {
        if (row == layout.rows)
            fail("there are more rows than the {} that the header promises", countText(layout.rows));
        RowParser(line, values).parse(fields, row);
    };
    index.forEachRow(0, layout.rows + (after == AfterRows::Nothing), parseRow, progress);
    if (index.rows() < layout.rows)
        fail("it is cut short: the header promises {} points, and it holds {}", countText(layout.rows),
             countText(index.rows()));
    return tableOf(std::move(fields), layout.rows);
}

bool isFloatCoordinate(const Field& field)
{
    const std::string name = lowered(field.name);
    return field.type == Scalar::of<float>() && field.count == 1 &&
           (name == "x" || name == "y" || name == "z");
}

bool reachesFar(const Field& field)
{
    return isFloatCoordinate(field) &&
           std::any_of(field.data<float>(), field.data<float>() + field.rows, [](float value) {
               return std::abs(value) > limits::floatReachM && std::abs(value) < limits::distanceM;
           });
}

} // namespace

// Text can hold more digits than the float32 that its header declares. Far from the origin those are the
// millimetres, so there the coordinates are read again, as float64.
Table readTextRecords(const InputFile& file, const RecordLayout& layout, AfterRows after,
                      const Progress& progress)
{
    Table table = readAsDeclared(file, layout, after, progress);
    if (std::ranges::none_of(table.fields, reachesFar))
        return table;
    RecordLayout coordinates = layout;
    for (Field& field : coordinates.fields)
        field = isFloatCoordinate(field) ? Field{field.name, Scalar::of<double>()}
                                         : Field{"_", field.type, field.count};
    table.preciseCoordinates = readAsDeclared(file, coordinates, after, progress).fields;
    return table;
}

} // namespace rangeloom
