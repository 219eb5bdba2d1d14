#include "pipeline/live/ClassColours.h"

#include "core/Colours.h"
#include "core/HostImage.h"
#include "io/clouds/Labels.h"

namespace rangeloom {
namespace {

// They differ also for those who cannot tell red from green.
constexpr std::uint32_t rightColour = 0x2b8a78, wrongColour = 0xff7a1a, falseColour = 0x4aa3ff,
                        otherColour = 0x6b7280;

// The two classes of each point. With no predictions, both are its label's.
class PointClasses {
public:
    static std::optional<PointClasses> of(const Classes& classes, const std::vector<Field>& fields)
    {
        const Field* labels = classLabelsOf(fields);
        const Field* predictions = classes.hasPredictions() ? findField(fields, predictionField) : labels;
        if (!labels || !predictions)
            return std::nullopt;
        const SharedArray<std::uint16_t> ofLabels = labelsIn(*labels);
        return PointClasses(classes, ofLabels, predictions == labels ? ofLabels : labelsIn(*predictions));
    }

    std::int64_t size() const { return m_labels.size(); }
    int truth(std::int64_t i) const { return m_classes->ofLabel(m_labels[i]); }
    int predicted(std::int64_t i) const { return m_classes->ofPrediction(m_predictions[i]); }

    template <class ColourOf>
    SharedArray<std::uint32_t> coloured(const ColourOf& colourOf) const
    {
        SharedArray<std::uint32_t> colours(size());
        parallelChunks(size(), 1 << 16, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t i = begin; i < end; ++i)
                colours[i] = colourOf(truth(i), predicted(i));
        });
        return colours;
    }

private:
    PointClasses(const Classes& classes, SharedArray<std::uint16_t> labels,
                 SharedArray<std::uint16_t> predictions)
        : m_classes(&classes), m_labels(std::move(labels)), m_predictions(std::move(predictions))
    {
    }

    const Classes* m_classes;
    SharedArray<std::uint16_t> m_labels, m_predictions;
};

// A grey of its own for each class, so that the scene can still be made out.
std::uint32_t greyOf(std::uint32_t colour)
{
    const std::uint32_t luma = (3 * (colour >> 16) + 6 * (colour >> 8 & 255) + (colour & 255)) / 10;
    return otherColour + 0x010101 * (luma / 3) - 0x010101 * (128 / 3);
}

ClassColours allErrors(const Classes& classes, const PointClasses& points)
{
    return {points.coloured([&](int truth, int predicted) {
                if (classes.isIgnored(truth))
                    return otherColour;
                return truth == predicted ? rightColour : wrongColour;
            }),
            {{"right", rightColour}, {"wrong", wrongColour}, {"not scored", otherColour}}};
}

ClassColours errorsOfClass(const Classes& classes, const PointClasses& points, int examined)
{
    const std::string name = classes.name(examined);
    return {points.coloured([&](int truth, int predicted) {
                if (truth == examined)
                    return truth == predicted ? rightColour : wrongColour;
                return predicted == examined && !classes.isIgnored(truth) ? falseColour
                                                                          : greyOf(classes.colour(truth));
            }),
            {{name + ", found", rightColour},
             {name + ", missed", wrongColour},
             {"taken for " + name, falseColour},
             {"the rest", otherColour}}};
}

} // namespace

std::optional<ClassColours> classColoursOf(const Classes& classes, const std::vector<Field>& fields,
                                           const std::string& channel, std::optional<int> examinedClass)
{
    const bool showsLabels = lowered(channel) == labelChannel;
    const bool compares =
        classes.hasPredictions() && (channel == predictionField || channel == errorsChannel);
    const std::optional<PointClasses> points =
        showsLabels || compares ? PointClasses::of(classes, fields) : std::nullopt;
    if (!points)
        return std::nullopt;
    if (channel == errorsChannel)
        return examinedClass ? errorsOfClass(classes, *points, *examinedClass) : allErrors(classes, *points);
    return ClassColours{points->coloured(
        [&](int truth, int predicted) { return classes.colour(showsLabels ? truth : predicted); })};
}

PointBits pointsOfClasses(const Classes& classes, const std::vector<Field>& fields,
                          const std::string& channel, const std::set<int>& wanted)
{
    const std::optional<PointClasses> points =
        wanted.empty() ? std::nullopt : PointClasses::of(classes, fields);
    if (!points)
        return {};
    std::vector<bool> isWanted(1 << 16);
    for (const int ofClass : wanted)
        isWanted.at(ofClass) = true;
    const bool byLabel = channel != predictionField, byPrediction = !byLabel || channel == errorsChannel;
    return PointBits::where(points->size(), [&](std::int64_t i) {
        return (!byLabel || isWanted[points->truth(i)]) && (!byPrediction || isWanted[points->predicted(i)]);
    });
}

std::string classesOfPoint(const Classes& classes, const std::vector<Field>& fields, std::int64_t index)
{
    const auto valueIn = [&](const Field& field) { return std::uint16_t(std::int64_t(field.at(index))); };
    const Field* labels = classLabelsOf(fields);
    const Field* predictions = classes.hasPredictions() ? findField(fields, predictionField) : nullptr;
    if (!labels)
        return "";
    const std::string text = "labelled " + classes.name(valueIn(*labels));
    return printable(predictions
                         ? text + ", predicted " + classes.name(classes.ofPrediction(valueIn(*predictions)))
                         : text);
}

} // namespace rangeloom
