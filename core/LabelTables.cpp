#include "core/LabelTables.h"

#include "core/Error.h"

namespace rangeloom {

void LabelMap::validate() const
{
    constexpr int mostLabel = 65'535, leastClass = -1000; // PyTorch ignores the class -100
    if (classOfLabel.empty())
        fail<UsageError>("a label map needs at least one label");
    const auto check = [&](int label, int ofClass) {
        if (label < 0 || label > mostLabel || ofClass < leastClass || ofClass > mostLabel)
            fail<UsageError>(
                "labels go from 0 to {0} and classes from {1} to {0}, so the label {2} cannot have "
                "the class {3}",
                mostLabel, leastClass, label, ofClass);
    };
    for (const auto& [label, ofClass] : classOfLabel)
        check(label, ofClass);
    for (const auto& [ofClass, label] : labelOfClass)
        check(label, ofClass);
}

int LabelMap::emptyClass() const
{
    const auto unlabeled = classOfLabel.find(0);
    return unlabeled == classOfLabel.end() ? -1 : unlabeled->second;
}

bool LabelMap::operator==(const LabelMap& other) const
{
    return classOfLabel == other.classOfLabel && labelOfClass == other.labelOfClass &&
           ignoredClasses == other.ignoredClasses;
}

LabelTable::LabelTable(const LabelMap& map, Direction direction) : m_direction(direction)
{
    map.validate();
    std::map<int, int> pairs = direction == ToClasses ? map.classOfLabel : map.labelOfClass;
    if (direction == ToLabels) {
        for (const auto& [label, ofClass] : map.classOfLabel)
            pairs.try_emplace(ofClass, label);
    }
    m_firstKey = pairs.begin()->first;
    m_values.assign(pairs.rbegin()->first - m_firstKey + 1, ClassTable::missing);
    for (const auto& [key, value] : pairs)
        m_values[key - m_firstKey] = value;
}

ClassTable LabelTable::over(const std::int32_t* copy) const
{
    return {copy, m_firstKey, std::int32_t(m_values.size()), m_direction == ToClasses};
}

std::int32_t LabelTable::at(double key) const
{
    const bool isWhole = std::abs(key) <= UINT32_MAX && key == double(std::int64_t(key));
    const std::int64_t value = isWhole ? over(m_values.data()).find(std::int64_t(key)) : ClassTable::missing;
    if (value != ClassTable::missing)
        return std::int32_t(value);
    if (m_direction == ToLabels)
        fail("the predictions hold the class {}, to which the label map gives no label", key);
    fail("the label {} is not in the label map", isWhole && key > 0 ? std::fmod(key, 65'536) : key);
}

} // namespace rangeloom
