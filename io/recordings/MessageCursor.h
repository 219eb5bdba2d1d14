// Takes a message's values in order. ROS 1 packs them; CDR aligns each number to its size.
#pragma once

#include "core/Text.h"
#include "io/files/Bytes.h"
#include "io/recordings/MessageTypes.h"

namespace rangeloom {

struct MessageHeader {
    std::int64_t stampNs = 0;
    std::string frame; // without a leading slash
};

class MessageCursor {
public:
    MessageCursor(std::string_view message, Encoding encoding)
        : m_isCdr(encoding == Encoding::Cdr), m_order(m_isCdr ? takeCdrOrder(message) : std::endian::little),
          m_bytes(message, "a message", m_order), m_size(message.size())
    {
    }

    bool isCdr() const { return m_isCdr; }
    std::endian order() const { return m_order; }

    std::string_view take(std::uint64_t bytes) { return m_bytes.take(bytes); }

    template <class T>
    T number()
    {
        if (m_isCdr)
            take((m_bytes.rest().size() - m_size) % sizeof(T));
        return m_bytes.number<T>();
    }

    std::string name()
    {
        const std::string_view text = take(number<std::uint32_t>());
        return checkedName(text.substr(0, text.find('\0')));
    }

    std::string frameName()
    {
        const std::string text = name();
        return text.substr(text.starts_with('/'));
    }

    MessageHeader header()
    {
        if (!m_isCdr)
            take(4); // its number in the sequence
        const std::int64_t seconds = m_isCdr ? std::int64_t(number<std::int32_t>()) : number<std::uint32_t>();
        return {seconds * nanosecondsPerSecond + number<std::uint32_t>(), frameName()};
    }

private:
    // From the four bytes before the values.
    static std::endian takeCdrOrder(std::string_view& message)
    {
        const auto kind = ByteCursor(message, "a message", std::endian::big).number<std::uint32_t>() >> 16;
        if (kind > 1)
            fail("a message is in CDR of kind {}, and Rangeloom reads the plain kinds 0 and 1, which ROS 2 "
                 "writes",
                 kind);
        message.remove_prefix(4);
        return kind == 1 ? std::endian::little : std::endian::big;
    }

    bool m_isCdr;
    std::endian m_order;
    ByteCursor m_bytes;
    size_t m_size;
};

} // namespace rangeloom
