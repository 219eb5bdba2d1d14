#include "io/recordings/Part.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Text.h"

namespace rangeloom {

std::shared_ptr<void> OpenBlocks::findAny(const Key& key, std::int64_t bytes,
                                          const std::function<std::shared_ptr<void>()>& open)
{
    constexpr std::int64_t mostBytes = 1 << 25; // a larger chunk is kept alone
    const size_t mostEntries = threadCount() + 2;
    std::list<Entry> dropped; // they are freed after the lock
    const std::lock_guard lock(m_mutex);
    if (const auto found = std::ranges::find(m_entries, key, &Entry::key); found != m_entries.end())
        m_entries.splice(m_entries.begin(), m_entries, found);
    else
        m_entries.push_front({key, bytes, open()});
    auto kept = std::next(m_entries.begin());
    for (size_t count = 1;
         kept != m_entries.end() && count < mostEntries && (bytes += kept->bytes) <= mostBytes; ++count)
        ++kept;
    dropped.splice(dropped.end(), m_entries, kept, m_entries.end());
    return m_entries.front().block;
}

void Part::addChannel(std::int64_t id, std::string_view topic, std::string_view type,
                      std::string_view encoding)
{
    Channel channel{checkedName(topic), checkedName(type), encodingNamed(encoding)};
    if (channel.encoding != Encoding::Other)
        channel.kind = kindOfType(type);
    channels.try_emplace(id, std::move(channel));
    if (channels.size() > limits::topics)
        fail("it is past the limit of {} topics", countText(limits::topics));
}

void Part::addMessage(Channel& channel, std::int64_t logNs, std::int64_t block, std::int64_t offset)
{
    ++channel.count;
    if (channel.kind == MessageKind::Other)
        return;
    checkUsedMessages(++m_keptMessages);
    channel.messages.push_back({logNs, block, offset, 0, channel.kind, channel.encoding});
}

void checkUsedMessages(std::int64_t count)
{
    if (count > limits::usedMessages)
        fail("it is past the limit of {} messages of clouds and poses", countText(limits::usedMessages));
}

void checkChunkSize(const char* what, std::int64_t bytes)
{
    if (bytes > limits::chunkBytes)
        fail("{} claims {}, past the limit of {}", what, bytesText(double(bytes)),
             bytesText(limits::chunkBytes));
}

} // namespace rangeloom
