// Scores predicted classes against true labels. docs/training.md says which classes are compared.
#pragma once

#include "rangeloom/Sequence.h"

namespace rangeloom {

struct RANGELOOM_API ClassIou {
    int label = 0; // that stands for the class
    std::string name;
    std::int64_t points = 0, predicted = 0,
                 right = 0; // of this class: by their labels, by prediction, by both

    double iou() const; // in percent
};

struct RANGELOOM_API Evaluation {
    std::vector<ClassIou> classes; // those that occur, by their labels
    std::string classesReason;     // which classes these are, and why
    std::int64_t scans = 0;
    std::int64_t ignoredPoints = 0; // whose true class is not scored, such as "unlabeled"

    // In percent; NaN where no point is scored.
    double meanIou() const;
    double accuracy() const;

    // The class of the least IoU, among those that some point has as its label.
    std::optional<ClassIou> worst() const;
};

// `predictions` is a .label file, or a folder with one for each scan. With no map, the classes follow from
// the labels and the predictions. Both throw DataError where the two cannot be compared.
RANGELOOM_API Evaluation evaluate(const Sequence& scans, const Path& predictions,
                                  const std::optional<LabelMap>& map = {}, const Progress& progress = {});

// The same from a .label file, or a folder of them, with no scans.
RANGELOOM_API Evaluation evaluate(const Path& labels, const Path& predictions,
                                  const std::optional<LabelMap>& map = {}, const Progress& progress = {});

} // namespace rangeloom
