// Bytes of a file, and numbers and strings taken from them in order. Each read is checked against the end.
#pragma once

#include "core/Error.h"
#include "core/SharedArray.h"
#include "io/files/InputFile.h"

#include <array>
#include <bit>
#include <cstring>
#include <string_view>

namespace rangeloom {

// A view that keeps its bytes alive.
struct Bytes {
    std::string_view view = {};
    std::shared_ptr<void> storage = {};

    std::int64_t size() const { return std::ssize(view); }
    Bytes part(std::int64_t offset, std::int64_t bytes) const
    {
        return {view.substr(std::min(offset, size()), bytes), storage};
    }
};

// Where to put what is read from `offset`, in room of that many bytes more than it needs. On some CPUs, the
// system's copy is three times slower unless both ends lie alike in their cache lines.
constexpr std::int64_t cacheLineBytes = 64;
inline char* placeForRead(char* room, std::int64_t offset)
{
    return room + ((offset - std::intptr_t(room)) & (cacheLineBytes - 1));
}

// For bytes that are soon done with. Unlike allocateHost()'s huge pages, it is used again without being
// cleared.
inline std::shared_ptr<char[]> scratchBytes(std::int64_t bytes)
{
    requireHostMemory(bytes);
    return std::shared_ptr<char[]>(new char[bytes]);
}

// Up to `bytes`; fewer at the end of the file.
inline Bytes readBytes(const InputFile& file, std::int64_t offset, std::int64_t bytes)
{
    bytes = std::min(bytes, file.size() - offset);
    if (bytes <= 0)
        return {};
    const std::shared_ptr<char[]> room = scratchBytes(bytes + cacheLineBytes);
    char* start = placeForRead(room.get(), offset);
    file.read(offset, start, bytes);
    return {{start, size_t(bytes)}, room};
}

template <class T>
T loadUnaligned(const void* from)
{
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
}

template <class T>
void storeUnaligned(void* to, T value)
{
    std::memcpy(to, &value, sizeof(T));
}

class ByteCursor {
public:
    // `subject` is for messages: "a chunk's header".
    ByteCursor(std::string_view bytes, const char* subject, std::endian order = std::endian::little)
        : m_rest(bytes), m_subject(subject), m_order(order)
    {
    }

    std::string_view take(std::uint64_t bytes)
    {
        if (bytes > m_rest.size())
            fail("{} is cut short or damaged: {} bytes are claimed where {} are left", m_subject, bytes,
                 m_rest.size());
        const std::string_view taken = m_rest.substr(0, bytes);
        m_rest.remove_prefix(bytes);
        return taken;
    }

    template <class T>
    T number()
    {
        auto bytes = loadUnaligned<std::array<char, sizeof(T)>>(take(sizeof(T)).data());
        if (m_order == std::endian::big)
            std::reverse(bytes.begin(), bytes.end());
        return std::bit_cast<T>(bytes);
    }

    // An unsigned 64-bit offset or length. It is small enough for a few of them to be added.
    std::int64_t size64()
    {
        constexpr std::uint64_t beyondAnyFile = std::uint64_t(1) << 60;
        return std::int64_t(std::min(number<std::uint64_t>(), beyondAnyFile));
    }

    // After its length, as 32 bits.
    std::string_view sizedText() { return take(number<std::uint32_t>()); }

    // In a slot of that size, up to its first NUL.
    std::string_view paddedText(size_t bytes)
    {
        const std::string_view slot = take(bytes);
        return slot.substr(0, slot.find('\0'));
    }

    std::string_view rest() const { return m_rest; }
    bool atEnd() const { return m_rest.empty(); }

private:
    std::string_view m_rest;
    const char* m_subject;
    std::endian m_order;
};

// Cut, or filled up with NULs.
inline std::string paddedTo(size_t bytes, std::string text)
{
    text.resize(bytes);
    return text;
}

// The bytes of some numbers, one after another.
template <class... Numbers>
std::string packedNumbers(Numbers... numbers)
{
    return (std::string(reinterpret_cast<const char*>(&numbers), sizeof(numbers)) + ...);
}

} // namespace rangeloom
