#include "pipeline/scans/FileSummary.h"

#include "core/NoteList.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"
#include "io/recordings/RecordedClouds.h"
#include "pipeline/scans/OpenStored.h"

#include <glm/common.hpp>

namespace rangeloom {
namespace {

FileSummary summariseRecording(const Path& path, const ReadOptions& options, const Progress& progress)
{
    const auto recording = std::make_shared<const Recording>(std::vector{path}, progress);
    FileSummary summary{.format = recording->format(),
                        .isRecording = true,
                        .topics = recording->listing(),
                        .notes = recording->notes()};
    const std::vector<const Channel*> clouds = recording->topicsWith(isCloudKind);
    if (clouds.size() > 1 && options.topic.empty()) {
        summary.frames.reset();
        summary.notes.push_back(
            fmt::format("it has {} topics of clouds; choose one with ReadOptions::topic from {}",
                        clouds.size(), namesText(clouds)));
        return summary;
    }
    try {
        summary.frames = 0;
        const StoredScans scans = recordedClouds(recording, cloudTopicOf(*recording, options.topic));
        summary.frames = scans.count;
        summary.topic = scans.topic;
        summary.table = scans.readChecked(0, progress);
    } catch (const FileError&) {
        if (!clouds.empty())
            throw;
        summary.refusal = std::current_exception();
    }
    return summary;
}

FileSummary summariseCloud(const Path& path, const ReadOptions& options, const Progress& progress)
{
    if (!options.topic.empty())
        fail<UsageError>("ReadOptions::topic is for a recording, which {} is not", path.string());
    const std::optional<StoredScans> survey = openSurveyScans(path, progress);
    Table table = survey ? withFile(path, [&] { return joinedScans(*survey, progress); })
                         : readTable(path, options, progress);
    append(table.notes, addLabels(table.fields, table.rows, path, options.labels));
    return {
        .format = table.format, .frames = survey ? survey->count : 1, .table = table, .notes = table.notes};
}

} // namespace

FileSummary summariseFile(const Path& path, const ReadOptions& options, const Progress& progress)
{
    FileSummary summary = isRecording(path) ? summariseRecording(path, options, progress)
                                            : summariseCloud(path, options, progress);
    if (summary.table)
        summary.bounds = finiteBounds(*summary.table);
    if (const LasFramePtr las = summary.table ? summary.table->las : nullptr) {
        summary.unit = las->unit;
        summary.heightUnit = las->heightUnit;
        for (glm::dvec3* corner : {&summary.bounds.min, &summary.bounds.max})
            *corner = glm::round((*corner / las->metresPerUnit() - las->offset) / las->scale) * las->scale +
                      las->offset;
    }
    return summary;
}

} // namespace rangeloom
