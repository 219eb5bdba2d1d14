#include "app/OptionValues.h"

namespace rangeloom {
namespace {

Vector3 placeOf(const std::vector<double>& numbers, const std::string& flag)
{
    const Vector3 place(numbers);
    if (glm::length(toGlm(place)) > limits::distanceM)
        fail<UsageError>("{} must lie within {:g} m of the origin", flag, limits::distanceM);
    return place;
}

} // namespace

double parseSetting(const Setting& setting, std::string_view text)
{
    const std::string_view unit = setting.unit;
    std::string digits = lowered(text);
    if (digits.ends_with(unit)) // "30%"
        digits.resize(digits.size() - unit.size());
    double scale = 1;
    if (setting.decimals == 0 && !digits.empty()) {
        const char suffix = digits.back();
        scale = suffix == 'k' ? 1e3 : suffix == 'm' ? 1e6 : suffix == 'b' || suffix == 'g' ? 1e9 : 1;
        if (scale > 1 && unit.empty())
            digits.pop_back();
    }
    const double value = parseNumber<double>(digits).value_or(NAN) * scale;
    const double rounded = setting.decimals == 0 ? std::round(value) : value;
    if (!setting.allows(rounded) || std::abs(value - rounded) > 1e-4)
        setting.refuse(text);
    return rounded;
}

std::vector<double> numberList(const std::string& text, size_t count, const std::string& usage)
{
    std::vector<double> numbers;
    for (const std::string_view word : words(text, ", \t"))
        numbers.push_back(parseNumber<double>(word).value_or(NAN));
    if (numbers.size() != count ||
        !std::all_of(numbers.begin(), numbers.end(), [](double n) { return std::isfinite(n); }))
        fail<UsageError>("{}, not {}", usage, excerpt(text));
    return numbers;
}

std::vector<double> parseNumbers(const std::string& text, const std::string& flag)
{
    return numberList(text, std::max<size_t>(1, words(text, ", \t").size()),
                      flag + " takes numbers with commas between");
}

std::int64_t parseBytes(const std::string& text, const std::string& flag)
{
    constexpr std::string_view prefixes = "kmgt";
    constexpr double most = 1e18;
    const std::string size = lowered(text);
    const size_t unitAt = std::min(size.find_first_not_of("0123456789."), size.size());
    const std::string unit = joined(words(std::string_view(size).substr(unitAt), " "), "");
    const size_t power = unit.empty() ? std::string_view::npos : prefixes.find(unit[0]);
    const bool isKnown = power == std::string_view::npos
                             ? unit.empty()
                             : unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib";
    const double bytes = parseNumber<double>(size.substr(0, unitAt)).value_or(NAN) *
                         (unit.empty() ? 1 : std::pow(1024.0, double(power) + 1));
    if (!isKnown || !(bytes < most))
        fail<UsageError>("{} takes a size such as 4G or 512M, not {}", flag, excerpt(text));
    return std::int64_t(bytes);
}

Pose parsePose(const std::string& text, const std::string& flag)
{
    const std::vector<double> v = numberList(text, 6, flag + " takes six numbers, x,y,z,roll,pitch,yaw");
    return Pose::fromEuler(placeOf(v, flag), {v[3], v[4], v[5]});
}

Vector3 parsePlace(const std::string& text, const std::string& flag)
{
    return placeOf(numberList(text, 3, flag + " takes three numbers, x,y,z"), flag);
}

CarrierBox parseCarrier(const std::string& text)
{
    const std::vector<double> v =
        numberList(text, 6, "--carrier takes six numbers: the lowest x,y,z of a box, then its highest");
    return {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
}

ClipBox parseClip(const std::string& text)
{
    std::vector<double> v;
    for (const std::string_view word : words(text, ", \t"))
        v.push_back(parseNumber<double>(word).value_or(NAN));
    if ((v.size() != 2 && v.size() != 6) ||
        std::ranges::any_of(v, [](double value) { return std::isnan(value); }))
        fail<UsageError>("--clip takes two heights, as 0,2.5, or six numbers: the lowest x,y,z of a box, "
                         "then its highest; not {}",
                         excerpt(text));
    const ClipBox box =
        v.size() == 6 ? ClipBox{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}}
                      : ClipBox{{-ClipBox::open, -ClipBox::open, v[0]}, {ClipBox::open, ClipBox::open, v[1]}};
    box.validate();
    return box;
}

ColourLimits parseLimits(const std::string& text, const std::string& flag)
{
    const std::vector<double> ends = numberList(text, 2, flag + " takes two numbers, LOW,HIGH");
    return {ends[0], ends[1]};
}

OrbitCamera parseCamera(const std::string& text)
{
    const std::vector<double> v = numberList(text, 6, "--camera takes six numbers, x,y,z,yaw,pitch,distance");
    if (std::abs(v[4]) > 90 || !(v[5] > 0 && v[5] <= limits::distanceM))
        fail<UsageError>("--camera takes a pitch from -90 to 90 and a distance above 0, not {}",
                         excerpt(text));
    return {toGlm(placeOf(v, "--camera")), v[3], v[4], v[5]};
}

std::pair<int, int> parseSize(const std::string& text)
{
    const std::vector<std::string_view> sides = words(text, "xX, ");
    if (sides.size() != 2)
        fail<UsageError>("--size takes a width and a height, as 1920x1080, not {}", excerpt(text));
    return {int(parseSetting(settings::figureSide, sides[0])),
            int(parseSetting(settings::figureSide, sides[1]))};
}

std::array<double, 4> parsePart(const std::string& text)
{
    constexpr double whole = 1 + 1e-5, least = 1e-6; // as the window rounds them
    const std::string usage = "--image-part takes LEFT,TOP,WIDTH,HEIGHT within 0 to 1, as 0.25,0,0.5,1";
    const std::vector<double> v = numberList(text, 4, usage);
    if (v[0] < 0 || v[1] < 0 || v[2] < least || v[3] < least || v[0] + v[2] > whole || v[1] + v[3] > whole)
        fail<UsageError>("{}, not {}", usage, excerpt(text));
    return {v[0], v[1], v[2], v[3]};
}

PoseNoise parsePoseNoise(const std::string& text)
{
    constexpr double most = 10;
    const std::string usage =
        fmt::format("--pose-noise takes metres and degrees from 0 to {}, as 0.03,0.1", most);
    const std::vector<double> v = numberList(text, 2, usage);
    if (std::ranges::min(v) < 0 || std::ranges::max(v) > most)
        fail<UsageError>("{}, not {}", usage, excerpt(text));
    return {v[0], v[1]};
}

Frames parseFrames(const std::string& text)
{
    const size_t colon = text.find(':');
    const auto part = [](const std::string& digits, std::int64_t otherwise) {
        return digits.empty() ? otherwise : parseNumber<std::int64_t>(digits).value_or(-1);
    };
    const std::pair frames(part(text.substr(0, colon), 0),
                           colon == std::string::npos ? -1 : part(text.substr(colon + 1), INT64_MAX));
    if (frames.first < 0 || frames.second <= frames.first)
        fail<UsageError>(
            "--frames takes A:B, from the scan at place A (the first is 0) up to but not including B, not {}",
            excerpt(text));
    return frames;
}

Shard parseShard(const std::string& text)
{
    const std::vector<std::string_view> parts = words(text, "/ ");
    const auto part = [&](size_t place) {
        return parts.size() == 2 ? parseNumber<std::int64_t>(parts[place]) : std::nullopt;
    };
    if (!part(0) || !part(1))
        fail<UsageError>("--shard takes I/N, such as 0/8 for the first of eight parts, not {}",
                         excerpt(text));
    const Shard shard{*part(0), *part(1)};
    shard.validate();
    return shard;
}

} // namespace rangeloom
