#include "app/Console.h"

#include "app/Flags.h"
#include "core/Error.h"
#include "core/Stopwatch.h"
#include "core/Text.h"

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <mutex>
#include <utility>

namespace rangeloom {
namespace {

std::atomic<bool> interrupted = false;
std::mutex mutex;
bool barIsShown = false;

void write(FILE* stream, const std::string& text)
{
    const std::lock_guard lock(mutex);
    if (std::exchange(barIsShown, false))
        std::fputs("\r\033[K", stderr);
    const bool written = std::fputs(text.c_str(), stream) >= 0 && std::fflush(stream) == 0;
    if (!written && stream == stdout)
        fail("cannot write to standard output: {}", std::generic_category().message(errno));
}

void showProgress(std::string_view what, double fraction)
{
    static const bool terminal = isatty(STDERR_FILENO);
    static Stopwatch sinceShown;
    const std::lock_guard lock(mutex);
    if (sinceShown.ms() < (terminal ? 150 : 3000))
        return;
    sinceShown.lapMs();
    constexpr int cells = 30;
    const int filled = int(std::clamp(fraction, 0.0, 1.0) * cells);
    const std::string line = fmt::format("[{}{}] {:3.0f}% {}", std::string(filled, '#'),
                                         std::string(cells - filled, '.'), 100 * fraction, what);
    std::fputs(fmt::format("{}{}{}", terminal ? "\r" : "", line, terminal ? "\033[K" : "\n").c_str(), stderr);
    barIsShown = terminal;
}

} // namespace

Progress consoleProgress()
{
    struct sigaction action {};
    action.sa_handler = [](int number) {
        // Wrappers such as timeout send the first signal twice over, so only a later one kills.
        static std::atomic<std::time_t> firstS = 0;
        if (!interrupted.exchange(true))
            firstS = std::time(nullptr);
        else if (firstS != 0 && std::time(nullptr) > firstS + 1)
            _exit(128 + number);
    };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    return {showProgress, &interrupted};
}

void printNote(const std::string& text)
{
    write(stderr, "rangeloom: " + printable(inFlags(text)) + "\n");
}

void printNotes(const std::vector<std::string>& notes)
{
    std::for_each(notes.begin(), notes.end(), printNote);
}

void printLine(const std::string& text)
{
    write(stdout, printable(text) + "\n");
}

std::string jsonText(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void printJson(const Json& json)
{
    write(stdout, jsonText(json));
}

Json notesJson(const std::vector<std::string>& notes)
{
    Json list = Json::array();
    for (const std::string& note : notes)
        list.push_back(inFlags(note));
    return list;
}

std::vector<std::string> messagesOf(const std::vector<ScanFailure>& failures)
{
    std::vector<std::string> messages(failures.size());
    std::ranges::transform(failures, messages.begin(), &ScanFailure::message);
    return messages;
}

Json toJson(const Counts& counts)
{
    return {{"points", counts.points()},
            {"kept", counts.kept},
            {"hidden", counts.hidden},
            {"outside", counts.outside},
            {"invalid", counts.invalid}};
}

} // namespace rangeloom
