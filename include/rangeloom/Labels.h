// A data set's labels and a network's classes: the map between them, and the vote that takes the classes of
// an image back to its points. docs/training.md explains both.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace rangeloom {

// As in SemanticKITTI's YAML. A label is the low 16 bits of a .label file's number.
struct RANGELOOM_API LabelMap {
    std::map<int, int> classOfLabel;      // learning_map
    std::map<int, int> labelOfClass = {}; // learning_map_inv; a class that it lacks takes its least label
    std::set<int> ignoredClasses = {};    // learning_ignore; they have no say in a vote

    // Of each label, where they are not SemanticKITTI's. Two maps are equal whatever these three are.
    std::map<int, std::string> names = {};     // labels
    std::map<int, std::uint32_t> colours = {}; // color_map, as 0xRRGGBB
    bool onlyNamesLabels =
        false; // its file has no learning_map, so pictures and scores take labels as they are

    // A file that has only names or colours makes each of its labels a class. Throws FileError.
    static LabelMap load(const Path& path);
    void validate() const; // throws UsageError

    // The class of an empty pixel: that of the label 0, "unlabeled", or else -1.
    int emptyClass() const;

    bool operator==(const LabelMap& other) const;
    bool operator!=(const LabelMap& other) const { return !(*this == other); }
};

// The nearest-neighbour vote of RangeNet++ (Milioto et al., 2019), with its published values.
struct VoteOptions {
    int neighbours = 5; // how many pixels vote: those whose ranges are nearest the point's
    int window = 5;     // among this many rows and columns around its pixel; odd
    double sigma = 1;   // in pixels, of the Gaussian that favours the window's middle
    double cutoffM = 1; // a pixel whose range is farther off does not vote; 0 is no limit
};

} // namespace rangeloom
