// The cells of a line of text, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace rangeloom {

using TextCells = std::vector<std::string_view>;

struct TextDialect {
    char separator = ' '; // which stands for any run of spaces and tabs
    bool hasDecimalCommas = false;

    // The separator that makes most sense of a row of numbers.
    static TextDialect of(std::string_view row);

    // Without their quotes and the spaces around them. Empty cells at the end are dropped.
    void split(std::string_view line, std::vector<std::string_view>& cells) const;
    std::vector<std::string_view> split(std::string_view line) const;

    // NaN for an empty cell, or one such as "N/A". Unset for any other text.
    std::optional<double> number(std::string_view cell) const;
};

bool isNumberInAnyDialect(std::string_view cell);

// With a digit, and whatever the separators of its decimals and thousands.
bool looksNumeric(std::string_view cell);

// Not a number in any spelling, such as an accountant's (1.5) or 1.5-. Those are errors, and must not make
// their column one of text, which would be passed over.
bool isText(std::string_view cell);

// Whether it has more than separators, and is no comment.
bool holdsCells(std::string_view line);

} // namespace rangeloom
