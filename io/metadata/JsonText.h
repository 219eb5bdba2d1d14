// Reading JSON that a user gave.
#pragma once

#include "core/Error.h"

#include <nlohmann/json.hpp>

namespace rangeloom {

// Gives the parsed text to `read`, and turns every fault in the text or its values into a DataError.
template <class Read>
auto withJson(std::string_view text, const Read& read)
{
    using Parsed = nlohmann::ordered_json;
    const auto shallow = [](int depth, Parsed::parse_event_t, const Parsed&) {
        if (depth > 8)
            fail("its JSON is nested too deeply");
        return true;
    };
    try {
        return read(Parsed::parse(text, shallow));
    } catch (const Parsed::exception& error) {
        const std::string_view message = error.what();
        fail("its JSON is wrong: {}", message.substr(message.find(' ') + 1, 160));
    } catch (const UsageError& error) {
        throw DataError(error.what());
    }
}

} // namespace rangeloom
