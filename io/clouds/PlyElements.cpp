#include "io/clouds/PlyElements.h"

#include "core/Error.h"
#include "core/Text.h"

#include <cmath>
#include <fstream>

namespace rangeloom {
namespace {

class PlyRowReader {
public:
    PlyRowReader(const InputFile& file, PlyEncoding encoding, const PlyElement& element,
                 const RecordLayout& place)
        : m_stream(file.path(), std::ios::binary), m_fileBytes(file.size()), m_encoding(encoding),
          m_element(element), m_nextLine(place.firstLine)
    {
        m_stream.seekg(place.offset);
    }

    // Reads the next row into row `row` of `fields`, which has one for each property that is no list.
    void read(const std::vector<Field>& fields, std::int64_t row)
    {
        if (m_encoding == PlyEncoding::Text)
            takeTextRow();
        auto field = fields.begin();
        for (const PlyProperty& property : m_element.properties) {
            if (property.lengthType)
                skipList(*property.lengthType, property.field);
            else
                readValue(*field++, row);
        }
        if (m_nextWord < m_words.size())
            fail("line {}: it has more values than the header promises", m_nextLine - 1);
    }

    void skip(const std::vector<Field>& scratch)
    {
        m_encoding == PlyEncoding::Text ? takeTextRow() : read(scratch, 0);
    }

    void tell(RecordLayout& place)
    {
        m_stream.clear();
        place.offset = m_stream.tellg();
        place.firstLine = m_nextLine;
    }

private:
    [[noreturn]] void failCutShort() const
    {
        fail("it is cut short in its element {}", excerpt(m_element.name));
    }

    void takeTextRow()
    {
        for (m_words.clear(), m_nextWord = 0; m_words.empty(); ++m_nextLine) {
            if (!std::getline(m_stream, m_line))
                failCutShort();
            m_words = words(m_line, " \t\r");
        }
    }

    void takeWords(size_t count)
    {
        if (count > m_words.size() - m_nextWord)
            fail("line {}: it has fewer values than the header promises", m_nextLine - 1);
        m_nextWord += count;
    }

    void readValue(const Field& field, std::int64_t row)
    {
        field.type.visit([&](auto value) {
            using T = decltype(value);
            if (m_encoding == PlyEncoding::Text) {
                takeWords(1);
                if (!parseStoredNumber(m_words[m_nextWord - 1], value))
                    fail("line {}: {} is not a {} number, as {} must be", m_nextLine - 1,
                         excerpt(m_words[m_nextWord - 1]), field.type.name(), field.name);
            } else {
                std::array<char, sizeof(T)> bytes{};
                if (!m_stream.read(bytes.data(), sizeof(T)))
                    failCutShort();
                if (m_encoding == PlyEncoding::BigEndian)
                    std::reverse(bytes.begin(), bytes.end());
                value = std::bit_cast<T>(bytes);
            }
            if (field.storage)
                field.data<T>()[row] = value;
        });
    }

    void skipList(Scalar lengthType, const Field& list)
    {
        m_length.type = lengthType;
        readValue(m_length, 0);
        const double length = m_length.at(0);
        if (!(length >= 0 && length <= double(m_fileBytes)))
            fail("a list in its element {} has a length of {:g}", excerpt(m_element.name), length);
        if (m_encoding == PlyEncoding::Text)
            return takeWords(size_t(length));
        const std::int64_t bytes = std::int64_t(length) * list.type.bytes;
        if (m_stream.ignore(bytes).gcount() < bytes)
            failCutShort();
    }

    std::ifstream m_stream;
    std::int64_t m_fileBytes;
    PlyEncoding m_encoding;
    const PlyElement& m_element;
    Field m_length = Field::make<double>("a list's length", 1); // has room for any type
    std::int64_t m_nextLine;
    std::string m_line;
    std::vector<std::string_view> m_words;
    size_t m_nextWord = 0;
};

} // namespace

std::vector<Field> PlyElement::fieldsWithoutLists() const
{
    std::vector<Field> fields;
    for (const PlyProperty& property : properties) {
        if (!property.lengthType)
            fields.push_back(property.field);
    }
    return fields;
}

void skipPlyElement(const InputFile& file, PlyEncoding encoding, const PlyElement& element,
                    RecordLayout& place)
{
    const std::vector<Field> unstored = element.fieldsWithoutLists();
    PlyRowReader reader(file, encoding, element, place);
    for (std::int64_t row = 0; row < element.rows && !element.properties.empty(); ++row)
        reader.skip(unstored);
    reader.tell(place);
}

Table readPlyRowsWithLists(const InputFile& file, PlyEncoding encoding, const PlyElement& element,
                           const RecordLayout& layout, const Progress& progress)
{
    constexpr std::int64_t rowsPerStep = 1 << 16;
    layout.checkLimits();
    if (layout.rows > (file.size() - layout.offset) / layout.rowValues()) // a value takes a byte at least
        fail("it is cut short: the header promises {} points", countText(layout.rows));
    const std::vector<Field> fields = layout.allocate();
    PlyRowReader reader(file, encoding, element, layout);
    for (std::int64_t row = 0; row < layout.rows; ++row) {
        if (row % rowsPerStep == 0)
            progress.step("Reading", double(row), double(layout.rows));
        reader.read(fields, row);
    }
    Table table = tableOf(fields, layout.rows);
    std::vector<std::string> lists;
    for (const PlyProperty& property : element.properties) {
        if (property.lengthType)
            lists.push_back(excerpt(property.field.name));
    }
    table.notes.push_back("left out the vertices' lists: " + joined(lists));
    return table;
}

} // namespace rangeloom
