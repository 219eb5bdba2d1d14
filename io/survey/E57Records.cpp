#include "io/survey/E57Records.h"

#include "core/Parallel.h"
#include "io/survey/E57Pages.h"

namespace rangeloom {
namespace {

// Turns the bits of one value into its field, as they arrive. A value may go on in the next packet.
class BitStream {
public:
    BitStream(const E57Value& value, Field field) : m_value(value), m_field(std::move(field)) {}

    bool isComplete() const { return !m_field.storage || m_rows == m_field.rows; }

    void add(std::string_view bytes)
    {
        if (!isComplete())
            m_bytes += bytes;
    }

    void decode()
    {
        if (isComplete())
            return;
        const std::int64_t bits = m_value.bits, size = std::ssize(m_bytes), left = m_field.rows - m_rows;
        const std::int64_t count = bits == 0 ? left : std::min(left, (8 * size - m_firstBit) / bits);
        m_bytes.resize(size + 9); // room for the last value's load
        if (m_value.kind == E57Value::Kind::Float)
            std::memcpy(m_field.data() + m_rows * bits / 8, m_bytes.data(), count * bits / 8);
        else
            m_field.type.visit(
                [&](auto zero) { decodeIntegers(m_field.data<decltype(zero)>() + m_rows, count); });
        const std::int64_t used = m_firstBit + count * bits;
        m_bytes.resize(size);
        m_bytes.erase(0, used / 8);
        m_firstBit = used % 8;
        m_rows += count;
    }

private:
    template <class T>
    void decodeIntegers(T* __restrict to, std::int64_t count) const
    {
        const int bits = m_value.bits;
        const std::uint64_t mask = bits == 64 ? ~std::uint64_t(0) : (std::uint64_t(1) << bits) - 1;
        for (std::int64_t i = 0, bit = m_firstBit; i < count; ++i, bit += bits) {
            const char* from = m_bytes.data() + bit / 8;
            std::uint64_t stored = loadUnaligned<std::uint64_t>(from) >> bit % 8;
            if (bits + bit % 8 > 64)
                stored |= std::uint64_t(std::uint8_t(from[8])) << (64 - bit % 8);
            const auto whole = std::int64_t((stored & mask) + std::uint64_t(m_value.minimum));
            if constexpr (std::is_integral_v<T>)
                to[i] = T(whole);
            else
                to[i] = T(double(whole) * m_value.scale + m_value.offset);
        }
    }

    const E57Value& m_value;
    Field m_field;
    std::string m_bytes;
    std::int64_t m_firstBit = 0, m_rows = 0;
};

// Hands the whole packets at the start of `bytes` to the streams, and returns their length.
std::int64_t takePackets(std::string_view bytes, std::vector<BitStream>& streams)
{
    enum PacketKind { Index, Data, Empty };
    constexpr size_t headBytes = 4;
    size_t at = 0;
    while (at + headBytes <= bytes.size()) {
        const int kind = std::uint8_t(bytes[at]);
        const size_t length = loadUnaligned<std::uint16_t>(&bytes[at + 2]) + size_t(1);
        if (kind > Empty || length < headBytes)
            fail("it is damaged: a packet is of kind {}, with {} bytes", kind, length);
        if (at + length > bytes.size())
            break;
        if (ByteCursor packet(bytes.substr(at + headBytes, length - headBytes), "a packet"); kind == Data) {
            if (const size_t count = packet.number<std::uint16_t>(); count != streams.size())
                fail("it is damaged: a packet has {} streams, and a point {} values", count, streams.size());
            ByteCursor lengths(packet.take(2 * streams.size()), "a packet");
            for (BitStream& stream : streams)
                stream.add(packet.take(lengths.number<std::uint16_t>()));
        }
        at += length;
    }
    return std::int64_t(at);
}

} // namespace

Field E57Value::shape() const
{
    if (kind == Kind::Text)
        return {"_", Scalar::of<std::uint8_t>()};
    if (kind != Kind::Integer)
        return {name, {'F', kind == Kind::Float ? bits / 8 : 8}};
    const int bytes = minimum < 0             ? (minimum >= INT32_MIN && maximum <= INT32_MAX ? 4 : 8)
                      : maximum <= UINT8_MAX  ? 1
                      : maximum <= UINT16_MAX ? 2
                      : maximum <= UINT32_MAX ? 4
                                              : 8;
    return {name, {minimum < 0 ? 'I' : 'U', bytes}};
}

RecordLayout E57Records::layout() const
{
    RecordLayout layout{{}, count};
    for (const E57Value& value : values)
        layout.fields.push_back(value.shape());
    layout.checkLimits();
    return layout;
}

Table readE57Records(const InputFile& file, const E57Records& records, const Progress& progress)
{
    constexpr std::int64_t sectionHeadBytes = 32, batchBytes = 1 << 22;
    constexpr char pointsSection = 1;
    if (records.count == 0)
        return tableOf(records.layout().allocate(), 0);
    const std::int64_t start = logicalOffset(records.sectionOffset);
    const Bytes head = readLogical(file, start, sectionHeadBytes);
    ByteCursor cursor(head.view, "a section");
    const bool holdsPoints = cursor.take(8)[0] == pointsSection;
    const std::int64_t end = start + cursor.size64();
    std::int64_t offset = logicalOffset(cursor.size64()), bits = 0;
    for (const E57Value& value : records.values)
        bits += value.bits;
    if (!holdsPoints || end > logicalOffset(file.size()) || records.count * bits / 8 > end - start)
        fail("it is cut short or damaged: {} points are promised at byte {}, and are not there",
             countText(records.count), records.sectionOffset);

    const std::vector<Field> fields = records.layout().allocate();
    std::vector<BitStream> streams;
    streams.reserve(fields.size());
    for (size_t i = 0; i < fields.size(); ++i)
        streams.emplace_back(records.values[i], fields[i]).decode(); // one of no bits needs no packet
    while (!std::ranges::all_of(streams, &BitStream::isComplete)) {
        progress.step("Reading", double(offset - start), double(end - start));
        const std::int64_t taken =
            offset < end
                ? takePackets(readLogical(file, offset, std::min(batchBytes, end - offset)).view, streams)
                : 0;
        if (taken == 0)
            fail("it is cut short: it holds fewer than the {} points that it promises",
                 countText(records.count));
        offset += taken;
        parallelEach(std::ssize(streams), [&](std::int64_t i) { streams[i].decode(); });
    }
    return tableOf(fields, records.count);
}

} // namespace rangeloom
