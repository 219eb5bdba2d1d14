// A run of a recording's bytes, which may be compressed. It is unpacked only as far as it is read.
#pragma once

#include "io/files/Bytes.h"
#include "io/recordings/Unpacker.h"

#include <functional>
#include <mutex>

namespace rangeloom {

struct ChunkPlace {
    std::int64_t offset = 0, packedBytes = 0;
    std::int64_t bytes = 0; // when unpacked
    Codec codec = Codec::None;
    std::uint32_t checksum = 0; // the CRC-32 of those; 0 for none
    bool mayEndEarly = false;   // as one does that was cut, or whose size is not known
};

// Any thread may use it.
class Chunk {
public:
    // Up to `bytes` of what the chunk lies in.
    using Source = std::function<Bytes(std::int64_t offset, std::int64_t bytes)>;

    Chunk(Source source, const ChunkPlace& place) : m_source(std::move(source)), m_place(place) {}

    static Source sourceOf(const Path& file);

    // Up to `bytes`; fewer at its end. Throws DataError if it is damaged.
    Bytes read(std::int64_t offset, std::int64_t bytes);

    // Unpacks the rest, and tests its size and its checksum.
    void verify();

private:
    void unpackUpTo(std::int64_t end);
    std::int64_t unpackInto(std::span<char> output);
    void makeRoom();
    void checkWhole();

    const Source m_source;
    const ChunkPlace m_place;
    std::mutex m_mutex;
    std::int64_t m_heldFrom = 0; // 0 unless it is not compressed
    Bytes m_held;                // what has been unpacked, or else what was read last
    std::int64_t m_capacity = 0;
    std::unique_ptr<Unpacker> m_unpacker;
    Bytes m_input; // read, but not yet unpacked
    std::int64_t m_packedRead = 0;
    bool m_isWhole = false;
    std::string m_damage;
};

} // namespace rangeloom
