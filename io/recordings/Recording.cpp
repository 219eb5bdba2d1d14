#include "io/recordings/Recording.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Text.h"
#include "io/recordings/Chunk.h"

#include <numeric>

namespace rangeloom {
namespace {

using OpenPart = std::unique_ptr<Part> (*)(const Path&, const Progress&);

OpenPart openerFor(std::string_view start)
{
    if (start.starts_with("#ROSBAG"))
        return openRosBag;
    if (start.starts_with("\x89MCAP"))
        return openMcap;
    if (start.starts_with("SQLite format 3"))
        return openSqliteBag;
    fail("{}", start.empty() ? "it is empty"
               : start.starts_with("version https://git-lfs")
                   ? "it is a Git LFS pointer; git lfs pull fetches the file"
                   : "it does not start as a ROS bag, an MCAP or an SQLite file does");
}

std::string_view withoutSlash(std::string_view name)
{
    return name.substr(name.starts_with('/'));
}

} // namespace

Recording::Recording(const std::vector<Path>& paths, const Progress& progress) : m_path(paths.at(0))
{
    for (const Path& path : paths) {
        const std::vector<Path> files = filesOfRecording(path, m_notes);
        if (files.empty())
            throw FileError(path, "it holds no recording");
        m_files.insert(m_files.end(), files.begin(), files.end());
    }
    if (m_files.size() > limits::topics)
        throw FileError(m_path, fmt::format("it is past the limit of {} files", countText(limits::topics)));
    for (const Path& file : m_files) {
        constexpr std::int64_t headBytes = 1 << 13; // a bag's own header takes half of this
        try {
            withFile(file, [&] { addPart(file, progress); });
        } catch (const FileError& error) { // a recorder may be killed as it begins its next file
            if (m_parts.empty() || &file != &m_files.back() || InputFile(file).size() > headBytes)
                throw;
            m_notes.push_back(
                fmt::format("passed over its last file, which was only begun ({})", error.what()));
        }
    }
    if (m_files.size() > 1)
        m_notes.push_back(fmt::format("its {} files are read as one recording", m_files.size()));
    withFile(m_path, [&] { joinTopics(); });
}

void Recording::addPart(const Path& file, const Progress& progress)
{
    constexpr std::int64_t signatureBytes = 32;
    const auto startOf = [](const Path& path) { return InputFile(path).text(0, signatureBytes); };
    const std::string start = startOf(file);
    const Path readable = start.starts_with(zstdSignature)
                              ? m_unpacked.emplace_back(file, openerFor, progress).path()
                              : std::filesystem::absolute(file);
    m_parts.push_back(openerFor(startOf(readable))(readable, progress));
    if (m_parts.back()->isCut)
        m_notes.push_back(fmt::format("{} is cut short and has no index, as when a recorder is killed; every "
                                      "whole message in it is read",
                                      file.filename().string()));
}

void Recording::joinTopics()
{
    std::map<std::tuple<std::string, MessageKind, std::string>, Channel> topics;
    std::int64_t used = 0;
    for (size_t part = 0; part < m_parts.size(); ++part) {
        for (auto& [id, channel] : std::exchange(m_parts[part]->channels, {})) {
            // Two names of one type, such as tf's old and new ones, may share a topic.
            const std::tuple key(channel.topic, channel.kind,
                                 channel.kind == MessageKind::Other ? channel.type : "");
            Channel& topic =
                topics.try_emplace(key, Channel{channel.topic, channel.type, channel.encoding, channel.kind})
                    .first->second;
            checkUsedMessages(used += std::ssize(channel.messages));
            topic.count += channel.count;
            for (const Message& message : channel.messages)
                topic.messages.emplace_back(message).part = std::uint16_t(part);
        }
    }
    for (auto& [key, topic] : topics) {
        std::ranges::sort(topic.messages, {},
                          [](const Message& m) { return std::tie(m.logNs, m.part, m.block, m.offset); });
        m_topics.push_back(std::move(topic));
    }
}

std::vector<RecordedTopic> Recording::listing() const
{
    std::vector<RecordedTopic> topics(m_topics.size());
    std::ranges::transform(m_topics, topics.begin(), [](const Channel& topic) {
        return RecordedTopic{topic.topic, topic.type, topic.count, isCloudKind(topic.kind),
                             isPoseKind(topic.kind)};
    });
    return topics;
}

std::vector<const Channel*> Recording::topicsWith(bool (*test)(MessageKind), std::string_view name) const
{
    std::vector<const Channel*> found;
    for (const Channel& topic : m_topics) {
        if (topic.count > 0 && test(topic.kind) &&
            (name.empty() || withoutSlash(name) == withoutSlash(topic.topic)))
            found.push_back(&topic);
    }
    // A recording may have both "points" and "/points".
    const auto differs = [&](const Channel* topic) { return topic->topic != name; };
    if (!std::ranges::all_of(found, differs) && !name.empty())
        std::erase_if(found, differs);
    return found;
}

// rosbag2 may compress each message by itself. CDR starts with a zero, so those are told by their first
// bytes.
Bytes Recording::read(const Message& message, std::int64_t mostBytes) const
{
    const Part& part = *m_parts[message.part];
    Bytes stored = part.read(message, mostBytes, m_open);
    if (message.encoding != Encoding::Cdr || !stored.view.starts_with(zstdSignature))
        return stored;
    constexpr std::int64_t blockBytes = 1 << 18; // more than Zstandard needs to give its first bytes
    if (stored.size() == mostBytes)
        stored = part.read(message, mostBytes + blockBytes, m_open);
    Chunk packed(
        [&](std::int64_t offset, std::int64_t bytes) { return stored.part(offset, bytes); },
        {.packedBytes = stored.size(),
         .bytes = std::clamp(limits::swelling * stored.size(), 4 * limits::smallBytes, limits::chunkBytes),
         .codec = Codec::Zstd,
         .mayEndEarly = true});
    return packed.read(0, mostBytes);
}

void Recording::forEach(std::span<const Message> messages, const std::function<void(size_t)>& take,
                        const char* what, const Progress& progress)
{
    std::vector<size_t> order(messages.size());
    std::iota(order.begin(), order.end(), 0);
    const auto blockOf = [&](size_t i) { return std::pair(messages[i].part, messages[i].block); };
    std::ranges::sort(order, {}, [&](size_t i) { return std::pair(blockOf(i), messages[i].offset); });
    std::vector<size_t> starts; // of the runs that share a block
    for (size_t i = 0; i < order.size(); ++i) {
        if (i == 0 || blockOf(order[i]) != blockOf(order[i - 1]))
            starts.push_back(i);
    }
    starts.push_back(order.size());
    constexpr std::int64_t runsPerTask = 8;
    std::atomic<std::int64_t> done = 0;
    parallelChunks(std::ssize(starts) - 1, runsPerTask, [&](std::int64_t first, std::int64_t end) {
        for (size_t i = starts[first]; i < starts[end]; ++i) {
            progress.step(what, double(done++), double(order.size()));
            take(order[i]);
        }
    });
}

std::string namesText(const std::vector<const Channel*>& topics)
{
    constexpr size_t mostNamed = 24;
    std::vector<std::string> names;
    for (size_t i = 0; i < std::min(mostNamed, topics.size()); ++i)
        names.push_back(fmt::format("'{}'", topics[i]->topic));
    return joined(names) + (topics.size() > mostNamed ? " and more" : "");
}

} // namespace rangeloom
