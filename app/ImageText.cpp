#include "app/ImageText.h"

#include <fmt/core.h>

namespace rangeloom {

void describeImage(Json& json, const SensorModel& model, const std::string& rowsReason,
                   const std::optional<RoundTripError>& error)
{
    json.update({{"width", model.width},
                 {"height", model.height},
                 {"fov_up", model.fovUpDeg},
                 {"fov_down", model.fovDownDeg},
                 {"fov_left", model.fovLeftDeg},
                 {"fov_right", model.fovRightDeg},
                 {"layers", model.layers},
                 {"slide_columns", model.slideColumns},
                 {"rows", model.beams.empty() ? "uniform" : "beams"},
                 {"rows_reason", rowsReason}});
    if (error)
        json["round_trip_error_m"] = {{"mean", error->meanM}, {"max", error->maxM}};
}

void printImage(const SensorModel& model, const std::string& rowsReason,
                const std::optional<RoundTripError>& error)
{
    const std::string layers = model.layers > 1 ? fmt::format("{} layers of ", model.layers) : "";
    const std::string sides = model.isFullTurn() ? ""
                                                 : fmt::format(", from azimuth {:+.2f}° to {:+.2f}°",
                                                               model.fovLeftDeg, model.fovRightDeg);
    printLine(fmt::format("{}{} rows by {} columns, {:+.2f}° to {:+.2f}°{}: {}", layers, model.height,
                          model.width, model.fovUpDeg, model.fovDownDeg, sides, rowsReason));
    if (model.slideColumns > 0)
        printLine(fmt::format("points may slide up to {} columns along their row, to a free pixel",
                              model.slideColumns));
    if (error)
        printLine(fmt::format(
            "from the range alone, points come back {:.{}f} m off on average, and {:.3f} m at most",
            error->meanM, error->meanM < 0.001 ? 4 : 3, error->maxM));
}

} // namespace rangeloom
