// The classes in which labels and predictions are compared, and how they compare. A class goes by the label
// that stands for it, so it has that label's name and colour.
#pragma once

#include "pipeline/labels/Confusion.h"
#include "rangeloom/Evaluation.h"

namespace rangeloom {

class Classes {
public:
    // Of labels alone: each is a class. The map gives only names and colours.
    static Classes ofLabels(const Confusion& confusion, const std::optional<LabelMap>& map);
    // Throws DataError where the predictions are not of these labels' classes.
    static Classes compared(const Confusion& confusion, const std::optional<LabelMap>& map);

    bool hasPredictions() const { return m_hasPredictions; }
    int ofLabel(std::uint16_t label) const { return m_ofLabel[label]; }
    int ofPrediction(std::uint16_t prediction) const { return m_ofPrediction[prediction]; }
    bool isIgnored(int ofClass) const { return m_isIgnored[ofClass]; }
    std::string name(int ofClass) const;
    std::uint32_t colour(int ofClass) const { return m_colours[ofClass]; }

    const std::optional<LabelMap>& labelMap() const { return m_names; } // that was given
    const Evaluation& evaluation() const { return m_evaluation; }
    const std::vector<ClassIou>& ignored() const { return m_ignored; } // those that occur

private:
    enum class Predicted { Labels, ClassNumbers };

    explicit Classes(std::optional<LabelMap> names);
    void group(const LabelMap& map, Predicted predicted);
    void groupBy(const LabelMap& map, const Confusion& confusion, const std::string& reason);
    void score(const Confusion& confusion);

    std::optional<LabelMap> m_names;
    std::vector<std::uint16_t> m_ofLabel, m_ofPrediction;
    std::vector<std::uint32_t> m_colours;
    std::vector<bool> m_isIgnored;
    bool m_hasPredictions = false;
    Evaluation m_evaluation;
    std::vector<ClassIou> m_ignored;
};

} // namespace rangeloom
