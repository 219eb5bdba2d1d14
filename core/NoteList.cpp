#include "core/NoteList.h"

#include "core/Text.h"

namespace rangeloom {

void NoteList::add(const std::vector<std::string>& notes, const std::string& subject)
{
    const std::lock_guard lock(m_mutex);
    const std::string prefix = subject.empty() ? "" : subject + ": ";
    for (const std::string& note : notes)
        m_notes.insert(prefix + note);
}

std::vector<std::string> NoteList::lines() const
{
    constexpr size_t mostShown = 20;
    std::vector<std::string> lines(m_notes.begin(), m_notes.end());
    if (lines.size() > mostShown) {
        lines.resize(mostShown);
        lines.push_back("and " + counted(std::int64_t(m_notes.size() - mostShown), "more note"));
    }
    return lines;
}

} // namespace rangeloom
