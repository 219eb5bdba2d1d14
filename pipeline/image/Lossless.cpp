#include "pipeline/image/Lossless.h"

#include "core/Simd.h"
#include "sensor/FitSensor.h"
#include "sensor/MatchRows.h"
#include "sensor/Sliding.h"
#include "sensor/SweepColumns.h"

namespace rangeloom {
namespace {

constexpr double mostPixels = 2.5; // times those of the image that hides points
constexpr int usualSlide = 3;      // columns; more is tried only where the image would grow past that

RowSlider sliderFor(const PointCloud& cloud, const ViewPlan& plan, const SensorModel& model)
{
    const auto cpu = makeCpuBackend();
    ProjectionTables tables(*cpu);
    const Projection projection = tables.make(model, plan.pose, cloud.origin, {plan.given.rows});
    std::vector<std::vector<PointInRow>> rows(model.height);
    const PointArrays points = cloud.arrays();
    vectorised([&] { // for its fused multiply-adds
        for (std::int32_t i = 0; i < points.count; ++i) {
            if (const Place place = placeAny(projection, points[i], i); place.missed == 0)
                rows[clampedFloor(place.row, model.height)].push_back({place.column, i});
        }
    });
    return {std::move(rows), model.width, model.spanDeg() / model.width};
}

bool isWithinLimits(const SensorModel& model)
{
    return model.width <= limits::imageWidth && model.pixelsOfAllLayers() <= limits::imagePixels &&
           model.layers * model.height <= limits::imageHeight;
}

SensorModel withRoom(SensorModel model, const SlideRoom& room)
{
    if (room.width != model.width)
        dropPhases(model);
    model.width = room.width;
    model.layers = room.layers;
    model.slideColumns = room.slideColumns;
    return model;
}

// The view of `base` on the sweep's grid of firings, widened to whole columns.
SensorModel onGrid(SensorModel model, const Sweep& sweep, const FiringGrid& grid)
{
    const RowMatch match = matchRows(sweep, model);
    dropPhases(model);
    for (size_t beam = 0; beam < match.rowOfBeam.size(); ++beam) {
        model.beams[match.rowOfBeam[beam]].phaseDeg = grid.beams[beam].phaseDeg;
        model.beams[match.rowOfBeam[beam]].sidewaysM = grid.beams[beam].sidewaysM;
    }
    const bool isNarrow = !model.isFullTurn();
    model.width = grid.perTurn;
    model.fovLeftDeg = SensorModel().fovLeftDeg;
    model.fovRightDeg = SensorModel().fovRightDeg;
    if (isNarrow)
        cutToArc(model, arcOf(sweep, grid.beams, Strays::Covered));
    return model;
}

std::optional<SensorModel> fitOnGrid(const PointCloud& cloud, const ViewPlan& base, const Sweep& sweep,
                                     const ImageOptions& options)
{
    for (const int placesPerFiring : {1, 2}) {
        const std::optional<FiringGrid> grid = fitFiringGrid(sweep, placesPerFiring);
        if (!grid)
            continue;
        const SensorModel gridded = onGrid(base.model, sweep, *grid);
        const RowSlider slider = sliderFor(cloud, base, gridded);
        const int layers = options.layers.value_or(slider.hasSecondReturns() ? 2 : 1);
        for (const int slide : {0, usualSlide}) {
            const SlideRoom room{gridded.width, layers, slide};
            const SensorModel model = withRoom(gridded, room);
            if (slider.fits(room, LayerUse::ReturnsOnly) && isWithinLimits(model) &&
                (options.layers ||
                 double(model.pixelsOfAllLayers()) <= mostPixels * double(base.model.pixels())))
                return model;
        }
    }
    return std::nullopt;
}

class RoomSearch {
public:
    RoomSearch(const PointCloud& cloud, const ViewPlan& base, const Sweep* sweep, const ImageOptions& options)
        : m_cloud(cloud), m_base(base), m_sweep(sweep), m_slider(sliderFor(cloud, base, base.model)),
          m_hasFixedWidth(options.width || (options.sensor && !options.sensor->unsettled.width)),
          m_hasFixedLayers(options.layers),
          m_fewestLayers(
              options.layers.value_or(std::max(base.model.layers, m_slider.hasSecondReturns() ? 2 : 1)))
    {
    }

    SensorModel smallest() const
    {
        const SensorModel& base = m_base.model;
        if (const SlideRoom room{base.width, m_fewestLayers, base.slideColumns};
            m_slider.fits(room, LayerUse::ReturnsOnly))
            return withRoom(base, room);
        const int mostLayers = m_hasFixedLayers ? m_fewestLayers : limits::layers;
        for (const int slide : {usualSlide, 3 * usualSlide, 9 * usualSlide, 27 * usualSlide}) {
            if (slide > usualSlide && !m_sweep) // only a sweep's rows have the order that makes up for it
                break;
            for (int layers = m_fewestLayers;
                 layers <= std::min<double>(mostLayers, std::max<double>(m_fewestLayers, mostPixels));
                 ++layers) {
                for (const LayerUse use : {LayerUse::ReturnsOnly, LayerUse::Any}) {
                    if (const auto model = narrowest(layers, slide, use, std::max(1.0, mostPixels / layers)))
                        return *model;
                }
            }
        }
        // The points crowd too much for that, as those of a map or a depth camera's cloud may.
        constexpr double widest = 8;
        std::optional<SensorModel> best;
        for (int layers = m_fewestLayers; layers <= mostLayers; layers += 1 + layers / 4) {
            if (best && layers * base.pixels() >= best->pixelsOfAllLayers())
                break;
            if (const auto model = narrowest(layers, usualSlide, LayerUse::Any, widest);
                model && (!best || model->pixelsOfAllLayers() < best->pixelsOfAllLayers()))
                best = model;
        }
        return best.value_or(withRoom(base, {base.width, m_fewestLayers, usualSlide}));
    }

private:
    // Up to `widest` times the width of the base. A sweep's may have spare columns, so one for each firing is
    // tried too.
    std::optional<SensorModel> narrowest(int layers, int slide, LayerUse use, double widest) const
    {
        const int baseWidth = m_base.model.width;
        const double firings = m_sweep && m_sweep->steps.usual() > 0 && !m_hasFixedWidth
                                   ? m_base.model.spanDeg() / 180 / m_sweep->steps.mean()
                                   : baseWidth;
        int tooFew = std::clamp(int(std::lround(firings)), 1, baseWidth) - 1;
        const int most = m_hasFixedWidth ? baseWidth : std::min(int(widest * baseWidth), limits::imageWidth);
        int enough = most;
        if (!m_slider.fits({enough, layers, slide}, use))
            return std::nullopt;
        while (enough - tooFew > 1) {
            const int middle = (tooFew + enough) / 2;
            (m_slider.fits({middle, layers, slide}, use) ? enough : tooFew) = middle;
        }
        // The slider only scaled its columns. Those of the image itself are rounded differently.
        for (int step = 1; enough <= most; enough += step, step *= 2) {
            const SensorModel model = withRoom(m_base.model, {enough, layers, slide});
            if (isWithinLimits(model) && sliderFor(m_cloud, m_base, model).fits({enough, layers, slide}, use))
                return model;
        }
        return std::nullopt;
    }

    const PointCloud& m_cloud;
    const ViewPlan& m_base;
    const Sweep* m_sweep;
    RowSlider m_slider;
    bool m_hasFixedWidth, m_hasFixedLayers;
    int m_fewestLayers;
};

} // namespace

SensorModel fitLossless(const LoadedCloud& cloud, const ViewPlan& base, const Sweep* sweep,
                        const ImageOptions& options)
{
    if (cloud.scene() || cloud.size() > limits::sweepPoints)
        fail("ImageOptions::lossless is for a scan of at most {} points, and not for a map or a generated "
             "cloud; "
             "ImageOptions::layers keeps more of their points",
             countText(limits::sweepPoints));
    if (sweep && !base.given.rows.empty() && !options.sensor && !setsColumns(options)) {
        if (const std::optional<SensorModel> model = fitOnGrid(cloud.host(), base, *sweep, options))
            return *model;
    }
    return RoomSearch(cloud.host(), base, sweep, options).smallest();
}

SensorModel joinLossless(const std::vector<SensorModel>& models, const SensorModel& base)
{
    // A scan that was not measured, or that is given more columns than it was measured with, may need this.
    constexpr int spareSlide = 32;
    const auto sameColumns = [&](const SensorModel& model) {
        return model.width == models[0].width && model.fovLeftDeg == models[0].fovLeftDeg &&
               model.fovRightDeg == models[0].fovRightDeg;
    };
    const bool agree = std::all_of(models.begin(), models.end(), sameColumns);
    SlideRoom room{agree ? models[0].width : 1, 1, spareSlide};
    for (const SensorModel& model : models) {
        room.layers = std::max(room.layers, model.layers);
        if (!agree)
            room.width =
                std::max(room.width, int(std::lround(model.width * base.spanDeg() / model.spanDeg())));
    }
    return withRoom(agree ? models[0] : base, room);
}

void slideToFreePixels(const PointCloud& cloud, ViewPlan& plan)
{
    if (cloud.size == 0 || cloud.size > limits::sweepPoints)
        return;
    const SensorModel& model = plan.model;
    const RowSlider slider = sliderFor(cloud, plan, model);
    plan.given.columns = slider.columns(cloud.size, model.layers, model.slideColumns);
    if (!slider.fits({model.width, model.layers, model.slideColumns}, LayerUse::Any))
        plan.notes.emplace_back("some of its rows have no room for all their points, which stay hidden; more "
                                "ImageOptions::layers or a greater ImageOptions::width would hold them");
}

} // namespace rangeloom
