// SemanticKITTI .label files: one uint32 a point, the class in its low half and the instance in its high.
#pragma once

#include "core/Error.h"
#include "core/Table.h"

namespace rangeloom {

// A file of this name marks a folder of cleaned scans. The labels/ beside it are those of the whole scans.
constexpr const char* cleanedScansMark = ".rangeloom-cleaned";

// NAME.label in `named` if that is a folder, `named` itself if it is a file; with none named,
// NAME.label beside the scan or in the labels/ folder beside the scan's, if there is one.
std::optional<Path> findLabels(const Path& scan, const Path& named);

// Adds the fields "label" and "instance" from the scan's labels, if it has any. Labels that were named must
// fit, or it throws FileError. Others may well be another data set's, so those that do not fit are left out,
// and it returns a note. If the fields hold only some of the scan's points, `rows` names those.
std::vector<std::string> addLabels(std::vector<Field>& fields, std::int64_t points, const Path& scan,
                                   const Path& named,
                                   const std::optional<SharedArray<std::int32_t>>& rows = {});

// The class of each point, from a file for any number of them.
SharedArray<std::uint16_t> readClasses(const Path& path);

// Adds the field "prediction". Throws FileError if the file does not fit.
constexpr const char* predictionField = "prediction";
void addPredictions(std::vector<Field>& fields, std::int64_t points, const Path& path);

void writeLabels(const Path& path, const SharedArray<std::uint32_t>& labels);

} // namespace rangeloom
