#include "io/poses/ColumnTitle.h"

#include "core/Portable.h"
#include "core/Text.h"

#include <algorithm>
#include <map>

namespace rangeloom {
namespace {

using Terms = std::vector<std::string>;
using Units = std::map<std::string_view, double>;

// Each list has a space on both sides of every word.
constexpr std::string_view positionWords = " p pos position t trans translation loc location ";
constexpr std::string_view quaternionWords = " q quat quaternion orientation ori o rot rotation r ";
constexpr std::string_view fillerWords = " field pose header transform msg value angle euler in ";
constexpr std::string_view otherQuantities =
    " v vel velocity speed twist linear angular rate a acc accel acceleration b bias gyro omega std stddev "
    "sd sigma"
    " cov covariance var variance err error accuracy d delta dt diff gravity scale ";

bool isAmong(std::string_view word, std::string_view list)
{
    return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

// Removes them, and says whether there were any.
bool takeWords(Terms& terms, std::string_view list)
{
    return std::erase_if(terms, [&](const std::string& term) { return isAmong(term, list); }) > 0;
}

// In lower case, split at punctuation, between letters and digits, and inside camelCase.
Terms termsOf(std::string_view text)
{
    enum Kind { Mark, Lower, Upper, Digit };
    std::string spaced;
    Kind before = Mark;
    for (const char c : text) {
        const Kind kind = c >= 'a' && c <= 'z'   ? Lower
                          : c >= 'A' && c <= 'Z' ? Upper
                          : c >= '0' && c <= '9' ? Digit
                                                 : Mark;
        if (kind != before && (before != Upper || kind != Lower))
            spaced += ' ';
        spaced += kind == Mark ? ' ' : c;
        before = kind;
    }
    spaced = lowered(spaced) + (text.find("°") != std::string_view::npos ? " deg" : "");
    Terms terms;
    for (const std::string_view word : words(spaced)) {
        const std::string_view stem = word.substr(0, word.size() - 1); // "qx" is "q" and "x"
        const bool endsInAxis = word.size() > 1 && word.back() >= 'w' && word.back() <= 'z';
        if (endsInAxis && (isAmong(stem, positionWords) || isAmong(stem, quaternionWords) ||
                           isAmong(stem, otherQuantities)))
            terms.insert(terms.end(), {std::string(stem), std::string(1, word.back())});
        else
            terms.emplace_back(word);
    }
    return terms;
}

// Removes the last term if it is one of the units.
std::optional<double> takeUnit(Terms& terms, const Units& units)
{
    const auto unit = terms.empty() ? units.end() : units.find(terms.back());
    if (unit == units.end())
        return std::nullopt;
    terms.pop_back();
    return unit->second;
}

// Removes the last term that is one of the parts, and gives its place among them.
std::optional<int> takePart(Terms& terms, std::initializer_list<std::string_view> parts)
{
    for (size_t i = terms.size(); i-- > 0;) {
        const auto* part =
            std::find_if(parts.begin(), parts.end(), [&](auto list) { return isAmong(terms[i], list); });
        if (part != parts.end()) {
            terms.erase(terms.begin() + std::ptrdiff_t(i));
            return int(part - parts.begin());
        }
    }
    return std::nullopt;
}

std::optional<ColumnTitle> asAngle(Terms terms)
{
    static const Units units{{"deg", 1},           {"degs", 1},          {"degree", 1},
                             {"degrees", 1},       {"rad", 180 / pi},    {"rads", 180 / pi},
                             {"radian", 180 / pi}, {"radians", 180 / pi}};
    const auto scale = takeUnit(terms, units);
    const auto part = takePart(terms, {" roll ", " pitch ", " yaw "});
    return part ? std::optional(ColumnTitle{ColumnTitle::Angle, *part, terms.empty(), false, scale})
                : std::nullopt;
}

std::optional<ColumnTitle> asAxis(Terms terms)
{
    static const Units units{
        {"m", 1},         {"cm", 0.01},  {"mm", 0.001}, {"km", 1000},           {"ft", 0.3048},
        {"feet", 0.3048}, {"metres", 1}, {"meters", 1}, {"millimetres", 0.001}, {"millimeters", 0.001}};
    const auto scale = takeUnit(terms, units);
    if (takeWords(terms, " deg degrees rad radians "))
        return std::nullopt;
    auto part = takePart(terms, {" x ", " y ", " z ", " w "});
    const bool isLetter = part.has_value();
    if (!part)
        part = takePart(terms, {" east easting ", " north northing ", " up alt altitude height elevation "});
    if (!part)
        return std::nullopt;
    const bool isBare = isLetter && terms.empty();
    const bool isQuaternion = !terms.empty() && !isAmong(terms[0], positionWords) && // not EuRoC's "p_RS_R_x"
                              takeWords(terms, quaternionWords);
    const bool isPosition = !isQuaternion && takeWords(terms, positionWords);
    if (!isQuaternion && (*part == 3 ? !isBare : !terms.empty() && !isPosition && terms[0] == "w"))
        return std::nullopt; // an angular velocity
    // Words that are left, as in "gps_x", may make it the position of something else.
    const int rank = !isLetter ? 0 : terms.empty() ? 3 : isQuaternion || isPosition ? 2 : 1;
    return ColumnTitle{isQuaternion || *part == 3 ? ColumnTitle::Quaternion : ColumnTitle::Position, *part,
                       rank, isBare, scale};
}

std::optional<ColumnTitle> asNumbered(const Terms& terms)
{
    const std::string digits = terms.size() < 2 ? "" : joined(Terms(terms.begin() + 1, terms.end()), "");
    const std::optional<int> number = parseNumber<int>(digits);
    if (number && digits.size() == 1 && *number <= 4 && isAmong(terms[0], " q quat quaternion "))
        return ColumnTitle{ColumnTitle::NumberedQuaternion, *number};
    if (number && digits.size() == 2 && isAmong(terms[0], " r m t p h rot rotation mat matrix tf "))
        return ColumnTitle{ColumnTitle::MatrixEntry, *number};
    return std::nullopt;
}

std::optional<ColumnTitle> asTime(Terms terms, std::string_view text)
{
    static const Units units{{"s", 1},
                             {"sec", 1},
                             {"secs", 1},
                             {"second", 1},
                             {"seconds", 1},
                             {"ms", 1e-3},
                             {"msec", 1e-3},
                             {"millis", 1e-3},
                             {"milliseconds", 1e-3},
                             {"us", 1e-6},
                             {"usec", 1e-6},
                             {"micros", 1e-6},
                             {"microseconds", 1e-6},
                             {"ns", 1e-9},
                             {"nsec", 1e-9},
                             {"nsecs", 1e-9},
                             {"nanosec", 1e-9},
                             {"nanosecs", 1e-9},
                             {"nanos", 1e-9},
                             {"nanoseconds", 1e-9}};
    const auto scale = takeUnit(terms, units);
    const bool isStamp = takeWords(terms, " stamp stamps timestamp timestamps ");
    const bool isTime = takeWords(terms, " t ts time times utime datetime ") || isStamp;
    if (!isTime && !(scale && terms.empty()))
        return std::nullopt;
    // rostopic's "%time" and PlotJuggler's "__time" are when a message was stored; its header's stamp is when
    // it was measured.
    const bool isOfRecorder = text.starts_with("%time") || text.starts_with("__time");
    const bool isOfHeader = isStamp && lowered(text).find("header") != std::string::npos;
    const int rank = isOfRecorder ? 0 : isOfHeader ? 4 : !terms.empty() ? 1 : isStamp ? 3 : 2;
    return ColumnTitle{scale == 1e-9 ? ColumnTitle::Nanoseconds : ColumnTitle::Time, 0, rank, false, scale};
}

std::optional<ColumnTitle> asIndex(Terms terms)
{
    const bool namesScan = takeWords(terms, " scan frame keyframe kf cloud file filename name pcd ");
    const bool counts = takeWords(terms, " index idx id i n no num number ");
    return (namesScan || counts) && terms.empty()
               ? std::optional(ColumnTitle{ColumnTitle::Index, 0, namesScan})
               : std::nullopt;
}

} // namespace

ColumnTitle titleOf(std::string_view text)
{
    Terms terms = termsOf(text);
    takeWords(terms, fillerWords);
    if (takeWords(terms, " child "))
        return {ColumnTitle::Body};
    if (takeWords(terms, otherQuantities))
        return {};
    for (const auto& title :
         {asAngle(terms), asAxis(terms), asNumbered(terms), asTime(terms, text), asIndex(terms)}) {
        if (title)
            return *title;
    }
    return {};
}

} // namespace rangeloom
