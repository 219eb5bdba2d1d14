#include "io/recordings/Chunk.h"

#include <libdeflate.h>

namespace rangeloom {

Chunk::Source Chunk::sourceOf(const Path& path)
{
    return [file = std::make_shared<const InputFile>(path)](std::int64_t offset, std::int64_t bytes) {
        return readBytes(*file, offset, bytes);
    };
}

Bytes Chunk::read(std::int64_t offset, std::int64_t bytes)
{
    constexpr std::int64_t windowBytes = 4096; // holds the next few small records too
    bytes = std::min(bytes, m_place.bytes - offset);
    if (bytes <= 0)
        return {};
    std::unique_lock lock(m_mutex);
    if (m_place.codec != Codec::None) {
        unpackUpTo(offset + bytes);
    } else if (offset < m_heldFrom || offset + bytes > m_heldFrom + m_held.size()) {
        if (bytes > windowBytes) {
            lock.unlock();
            return m_source(m_place.offset + offset, bytes);
        }
        m_held = m_source(m_place.offset + offset, windowBytes);
        m_heldFrom = offset;
    }
    return m_held.part(offset - m_heldFrom, bytes);
}

void Chunk::verify()
{
    const std::lock_guard lock(m_mutex);
    if (m_place.mayEndEarly)
        return;
    if (m_place.codec != Codec::None) {
        unpackUpTo(m_place.bytes);
    } else if (m_place.checksum != 0 && !m_isWhole) {
        m_held = m_source(m_place.offset, m_place.bytes);
        m_heldFrom = 0;
        checkWhole();
    }
}

void Chunk::checkWhole()
{
    if (m_held.size() < m_place.bytes)
        fail("a chunk has {} bytes, and claims {}", m_held.size(), m_place.bytes);
    if (m_place.checksum != 0 &&
        libdeflate_crc32(0, m_held.view.data(), m_held.view.size()) != m_place.checksum)
        fail("a chunk is damaged: its checksum is wrong");
    m_isWhole = true;
}

// The size that a chunk claims is believed only as far as its data bears it out. Views of the old bytes keep
// those alive.
void Chunk::makeRoom()
{
    constexpr std::int64_t usualSwelling = 8, leastBytes = 1 << 16;
    m_capacity =
        std::min(m_place.bytes, std::max({leastBytes, usualSwelling * m_place.packedBytes, 2 * m_capacity}));
    const std::shared_ptr<char[]> larger = scratchBytes(m_capacity);
    std::ranges::copy(m_held.view, larger.get());
    m_held = {{larger.get(), m_held.view.size()}, larger};
}

// 0 once there is no more.
std::int64_t Chunk::unpackInto(std::span<char> output)
{
    constexpr std::int64_t firstBytes = 1 << 15; // often, only the start of a chunk is wanted
    constexpr std::int64_t mostBytes = 1 << 18;
    if (!m_unpacker)
        m_unpacker = Unpacker::make(m_place.codec);
    for (;;) {
        if (m_input.view.empty() && m_packedRead < m_place.packedBytes) {
            m_input =
                m_source(m_place.offset + m_packedRead, std::min(m_packedRead == 0 ? firstBytes : mostBytes,
                                                                 m_place.packedBytes - m_packedRead));
            m_packedRead += m_input.size();
        }
        const std::int64_t before = m_input.size();
        const size_t given = m_unpacker->step(m_input.view, output);
        if (given > 0 || m_input.size() == before)
            return std::int64_t(given);
    }
}

void Chunk::unpackUpTo(std::int64_t end)
{
    constexpr std::int64_t leastStep = 1 << 12;
    try {
        bool hasEnded = false;
        while (m_damage.empty() && !m_isWhole && !hasEnded && m_held.size() < end) {
            if (m_held.size() == m_capacity)
                makeRoom();
            char* start = static_cast<char*>(m_held.storage.get());
            const std::int64_t room =
                std::min(m_capacity, std::max(end, m_held.size() + leastStep)) - m_held.size();
            const std::int64_t given = unpackInto({start + m_held.size(), size_t(room)});
            m_held.view = {start, size_t(m_held.size() + given)};
            hasEnded = given == 0;
        }
        if (m_damage.empty() && !m_isWhole && (hasEnded || m_held.size() == m_place.bytes)) {
            if (char beyond = 0; unpackInto({&beyond, 1}) > 0)
                fail("a chunk unpacks to more than the {} bytes that {}", m_place.bytes,
                     m_place.mayEndEarly ? "are its limit" : "it claims");
            if (!m_place.mayEndEarly)
                checkWhole();
            m_isWhole = true;
            m_unpacker.reset();
        }
    } catch (const DataError& error) {
        m_damage = error.what();
    }
    // What came before the damage of a cut chunk is still good.
    if (!m_damage.empty() && !(m_place.mayEndEarly && m_held.size() >= end && end < m_place.bytes))
        throw DataError(m_damage);
}

} // namespace rangeloom
