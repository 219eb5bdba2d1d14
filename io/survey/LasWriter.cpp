#include "core/FieldNames.h"
#include "io/files/Bytes.h"
#include "io/survey/Las.h"
#include "io/survey/LasHeader.h"
#include "io/survey/LasUnits.h"

#include <glm/common.hpp>

#include <set>

namespace rangeloom {
namespace {

// One of a record's values, and the field that fills it.
struct LasColumn {
    LasValue value;
    std::optional<size_t> field = {}; // unset for a value that the points lack
    int component = 0;
    bool isRounded = false; // so the field is among the extra bytes too
};

int pointFormatFor(const std::vector<Field>& fields, const LasFrame& frame)
{
    const auto has = [&](const char* name) { return findField(fields, name) != nullptr; };
    const std::vector<LasRecord>& system = frame.coordinateSystem;
    // The extended formats allow only WKT.
    const bool needsOldFormat =
        std::ranges::any_of(system, holdsGeoTiffKeys) && std::ranges::none_of(system, holdsWkt);
    const bool isOld =
        !has("scan_angle") && (has("scan_angle_rank") || frame.minorVersion < 4 || needsOldFormat);
    return LasFormat{!isOld, has("gps_time"), has("red"), !isOld && has("nir") && has("red"),
                     has("wavepacket_index")}
        .smallestNumber();
}

// Extra bytes have names of up to 32 bytes, which readers need to be distinct.
std::string extraBytesName(const std::string& wanted, std::set<std::string>& taken)
{
    constexpr size_t longest = 32;
    std::string name;
    for (int copy = 1; name.empty() || !taken.insert(name).second; ++copy) {
        const std::string suffix = copy > 1 || wanted.empty() ? fmt::format("_{}", copy) : "";
        size_t length = std::min(wanted.size(), longest - suffix.size());
        while (length > 0 && length < wanted.size() && (wanted[length] & 0xC0) == 0x80) // within a character
            --length;
        name = wanted.substr(0, length) + suffix;
    }
    return name;
}

class LasWriter : public RowWriter {
public:
    LasWriter(OutputFile& file, const Table& shape)
        : m_file(file), m_frame(shape.las ? *shape.las : LasFrame()), m_hasOwnOffset(shape.las != nullptr)
    {
        m_format = pointFormatFor(shape.fields, m_frame);
        planColumns(shape);
        m_file.write(header());
    }

    void append(const Table& piece) override
    {
        constexpr std::int64_t batchRows = 1 << 14;
        chooseIntensityFactor(piece);
        const auto axes = piece.coordinates();
        std::string records;
        for (std::int64_t first = 0; first < piece.rows; first += batchRows) {
            records.clear();
            std::vector<std::int64_t> rows;
            forEachTriple(axes, first, std::min(piece.rows, first + batchRows),
                          [&](std::int64_t row, const glm::dvec3& point) {
                              if (std::isfinite(point.x + point.y + point.z)) {
                                  records.resize(records.size() + m_recordBytes);
                                  storeUnaligned(&records[rows.size() * m_recordBytes], onGrid(point));
                                  rows.push_back(row);
                              }
                          });
            for (const LasColumn& column : m_columns)
                fill(column, piece, rows, records);
            countReturns(records);
            m_file.write(records);
        }
        m_given += piece.rows;
    }

    std::vector<std::string> finish() override
    {
        m_file.seek(0);
        m_file.write(header());
        if (m_given == m_points)
            return {};
        return {fmt::format("a .las has no place for points with no return, so {} are left out",
                            countText(m_given - m_points))};
    }

private:
    // A field goes into the format's value of its name. Where that is of another type, and so may round it,
    // the field is also kept as it is.
    void planColumns(const Table& shape)
    {
        const std::vector<Field>& fields = shape.fields;
        const auto axes = shape.coordinates();
        std::set<const Field*> stored(axes.begin(), axes.end());
        std::set<std::string> names{"x", "y", "z", "X", "Y", "Z"};
        for (const LasValue& value : LasFormat::numbered(m_format).values()) {
            const Field* field =
                value.name == "intensity" ? intensityField(fields) : findField(fields, value.name);
            LasColumn& column = m_columns.emplace_back(LasColumn{value});
            names.insert(value.name);
            if (!field || field->count != 1)
                continue;
            column.field = field - fields.data();
            const bool fits = field->type == value.type ||
                              (field->type == Scalar::of<std::uint8_t>() && value.type.bytes > 1);
            column.isRounded = !fits || lowered(field->name) != value.name;
            if (!column.isRounded)
                stored.insert(field);
        }
        for (const Field& field : fields) {
            const std::string name = names.contains(field.name) ? "original_" + field.name : field.name;
            for (int i = 0; i < field.count && !stored.contains(&field); ++i) {
                const LasValue value{
                    extraBytesName(field.count > 1 ? fmt::format("{}_{}", name, i) : name, names),
                    m_columns.back().value.end(), field.type};
                m_columns.push_back({value, &field - fields.data(), i});
                m_descriptors += extraBytesDescriptor(value);
                if (m_descriptors.size() > UINT16_MAX)
                    fail("its points have more values than a .las can describe; write a .pcd or a .ply");
            }
        }
        m_recordBytes = m_columns.back().value.end();
    }

    // Intensities from 0 to 1 are spread over LAS's 16 bits. The first piece that has any decides.
    void chooseIntensityFactor(const Table& piece)
    {
        const std::optional<size_t>& source = m_columns[0].field;
        if (!source || m_intensityFactor || piece.fields[*source].type.kind != 'F')
            return;
        double greatest = 0;
        for (std::int64_t row = 0; row < piece.rows; ++row)
            greatest = std::max(greatest, piece.fields[*source].at(row));
        if (greatest > 0)
            m_intensityFactor = greatest <= 1 ? UINT16_MAX : 1;
    }

    glm::ivec3 onGrid(const glm::dvec3& pointM)
    {
        constexpr double roundOffset = 1000;
        const glm::dvec3 point = pointM / m_frame.metresPerUnit();
        const auto steps = [&] { return glm::round((point - m_frame.offset) / m_frame.scale); };
        const auto isWithin = [&](double most) {
            return glm::all(glm::lessThanEqual(glm::abs(steps()), glm::dvec3(most)));
        };
        if (m_points == 0 && !(m_hasOwnOffset && isWithin(INT32_MAX))) // whole steps, so that the grid stays
            m_frame.offset +=
                glm::round(glm::round((point - m_frame.offset) / roundOffset) * roundOffset / m_frame.scale) *
                m_frame.scale;
        if (!isWithin(INT32_MAX))
            fail("the point ({:.3f}, {:.3f}, {:.3f}) is beyond the reach of a .las in steps of {}; write a "
                 ".pcd or a .ply",
                 point.x, point.y, point.z, m_frame.scale.x);
        const glm::dvec3 whole = steps(), stored = whole * m_frame.scale + m_frame.offset;
        m_bounds = m_points++ == 0 ? Box{stored, stored}
                                   : Box{glm::min(m_bounds.low, stored), glm::max(m_bounds.high, stored)};
        return whole;
    }

    void fill(const LasColumn& column, const Table& piece, const std::vector<std::int64_t>& rows,
              std::string& records) const
    {
        const LasValue& value = column.value;
        const Field* field = column.field ? &piece.fields[*column.field] : nullptr;
        const auto forEachRecord = [&](const auto& store) {
            for (size_t i = 0; i < rows.size(); ++i)
                store(&records[i * m_recordBytes + value.offset], rows[i]);
        };
        if (!field) {
            if (value.name == "return_number" ||
                value.name == "number_of_returns") // the one return of its pulse
                forEachRecord([&](char* to, std::int64_t) { *to = char(*to | 1 << value.firstBit); });
        } else if (field->type == value.type && value.bits == 0) {
            value.type.visit([&](auto zero) {
                const auto* from = field->data<decltype(zero)>() + column.component;
                forEachRecord([&](char* to, std::int64_t row) {
                    std::memcpy(to, from + row * field->count, sizeof(zero));
                });
            });
        } else {
            const double factor = &column == m_columns.data() ? m_intensityFactor.value_or(1) : 1;
            forEachRecord(
                [&](char* to, std::int64_t row) { storeConverted(column, factor * field->at(row), to); });
        }
    }

    void storeConverted(const LasColumn& column, double number, char* to) const
    {
        const LasValue& value = column.value;
        value.type.visit([&](auto zero) {
            using T = decltype(zero);
            if constexpr (std::is_integral_v<T>) {
                const double greatest =
                    value.bits ? (1 << value.bits) - 1
                               : std::floor(std::nextafter(double(std::numeric_limits<T>::max()) + 1, 0));
                if (number > greatest && !column.isRounded)
                    fail("its {} of {} is past the {} that LAS's point format {} holds; write a .pcd or a "
                         ".ply",
                         value.name, number, greatest, m_format);
                const T whole =
                    std::isnan(number)
                        ? 0
                        : T(std::clamp<double>(std::round(number), std::numeric_limits<T>::min(), greatest));
                storeUnaligned(to, T(loadUnaligned<T>(to) | whole << value.firstBit));
            } else {
                storeUnaligned(to, T(number));
            }
        });
    }

    void countReturns(std::string_view records)
    {
        const LasValue& value = m_columns[1].value;
        for (size_t at = value.offset; at < records.size(); at += m_recordBytes)
            ++m_returns[records[at] & ((1 << value.bits) - 1)];
    }

    // Its length does not depend on the points.
    std::string header() const
    {
        const LasFormat format = LasFormat::numbered(m_format);
        const int minor = std::max(m_frame.minorVersion, format.isExtended ? 4 : format.hasWaveform ? 3 : 2);
        std::vector<LasRecord> records = m_frame.coordinateSystem;
        const bool usesWkt =
            format.isExtended ||
            (minor == 4 && std::ranges::none_of(records, holdsGeoTiffKeys) && !records.empty());
        if (!m_descriptors.empty())
            records.push_back({lasSpecificationUser, extraBytesRecordId, "Extra bytes", m_descriptors});
        std::string recordBytes;
        for (const LasRecord& record : records)
            recordBytes += bytesOfRecord(record);

        const auto size = std::uint16_t(minor == 4 ? 375 : minor == 3 ? 235 : 227);
        const auto encoding = std::uint16_t((m_frame.hasStandardGpsTime ? lasStandardGpsTimeBit : 0) |
                                            (usesWkt ? lasWktBit : 0));
        // It has no date, so that the same points give the same bytes.
        std::string text = paddedTo(24, "LASF" + packedNumbers(std::uint16_t(0), encoding)) + char(1) +
                           char(minor) + paddedTo(32, "OTHER") + paddedTo(36, "Rangeloom " RANGELOOM_VERSION);
        text += packedNumbers(size, std::uint32_t(size + recordBytes.size()), std::uint32_t(records.size()),
                              std::uint8_t(m_format), std::uint16_t(m_recordBytes),
                              std::uint32_t(format.isExtended ? 0 : m_points));
        for (int number = 1; number <= 5; ++number)
            text += packedNumbers(std::uint32_t(format.isExtended ? 0 : m_returns[number]));
        text += packedNumbers(m_frame.scale, m_frame.offset);
        for (int axis = 0; axis < 3; ++axis)
            text += packedNumbers(m_bounds.high[axis], m_bounds.low[axis]);
        text += std::string(20, '\0') + packedNumbers(m_points); // no waveforms, and no extended records
        for (int number = 1; number <= 15; ++number)
            text += packedNumbers(m_returns[number]);
        return text.substr(0, size) + recordBytes;
    }

    OutputFile& m_file;
    LasFrame m_frame;
    bool m_hasOwnOffset;
    int m_format = 0, m_recordBytes = 0;
    std::vector<LasColumn> m_columns; // the intensity first, and then the return number
    std::string m_descriptors;
    std::optional<double> m_intensityFactor;
    std::int64_t m_given = 0, m_points = 0;
    std::array<std::int64_t, 16> m_returns{};
    Box m_bounds;
};

} // namespace

std::unique_ptr<RowWriter> startLas(OutputFile& file, const Table& shape, std::int64_t)
{
    return std::make_unique<LasWriter>(file, shape);
}

} // namespace rangeloom
