#include "pipeline/image/Lossless.h"

#include "core/Simd.h"
#include "sensor/FiringGrid.h"
#include "sensor/FitSensor.h"
#include "sensor/MatchRows.h"
#include "sensor/Sliding.h"
#include "sensor/SweepArc.h"

namespace rangeloom {
namespace {

constexpr double mostGrowth = 2.5; // of the pixels, over the image that hides points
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

bool hasFixedWidth(const ImageOptions& options)
{
    return options.width || (options.sensor && !options.sensor->unsettled.widthIsOpen);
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
    setColumns(model, grid.perTurn, model.isFullTurn() ? Arc() : arcOf(sweep, grid.beams, Strays::Covered));
    return model;
}

std::optional<SensorModel> fitOnGrid(const PointCloud& cloud, const ViewPlan& base, const Sweep& sweep,
                                     const ImageOptions& options)
{
    constexpr double mostDuplicateShare = 0.002;
    for (const int placesPerFiring : {1, 2}) {
        const std::optional<FiringGrid> grid = fitFiringGrid(sweep, placesPerFiring);
        if (!grid)
            continue;
        // Given columns must be those of the grid. Others drop its phases.
        const SensorModel whole = onGrid(base.model, sweep, *grid), gridded = overridden(whole, options);
        if (gridded.beams != whole.beams)
            continue;
        const RowSlider slider = sliderFor(cloud, base, gridded);
        const double secondReturnShare = slider.secondReturnShare();
        for (const int layers :
             {options.layers.value_or(secondReturnShare > 0 ? 2 : 1), options.layers.value_or(1)}) {
            for (const int slide : {0, usualSlide}) {
                const SlideRoom room{gridded.width, layers, slide};
                const SensorModel model = withRoom(gridded, room);
                // Sliding is for a few stray duplicates here, and not for second returns.
                const bool keepsReturnsTogether =
                    options.layers || layers > 1 || secondReturnShare < mostDuplicateShare;
                if (keepsReturnsTogether && slider.fits(room, LayerUse::ReturnsOnly) &&
                    isWithinImageLimits(model) &&
                    (options.layers ||
                     double(model.pixelsOfAllLayers()) <= mostGrowth * double(base.model.pixels())))
                    return model;
            }
        }
    }
    return std::nullopt;
}

class RoomSearch {
public:
    RoomSearch(const PointCloud& cloud, const ViewPlan& base, const Sweep* sweep, const ImageOptions& options)
        : m_cloud(cloud), m_base(base), m_sweep(sweep), m_slider(sliderFor(cloud, base, base.model)),
          m_hasFixedWidth(hasFixedWidth(options)), m_hasFixedLayers(options.layers),
          m_fewestLayers(
              options.layers.value_or(std::max(base.model.layers, m_slider.secondReturnShare() > 0 ? 2 : 1)))
    {
    }

    SensorModel smallest() const
    {
        const SensorModel& base = m_base.model;
        if (const SlideRoom room{base.width, m_fewestLayers, base.slideColumns};
            m_slider.fits(room, LayerUse::ReturnsOnly))
            return withRoom(base, room);
        if (const std::optional<SensorModel> model = withinUsualGrowth())
            return *model;
        if (const std::optional<SensorModel> model = withManyLayers())
            return *model;
        if (!m_hasFixedLayers)
            fail("its points crowd so much that an image without hidden ones would be huge and nearly empty; "
                 "ImageOptions::layers keeps the nearest of each pixel, and ImageOptions::width and "
                 "ImageOptions::height make the pixels finer");
        return withRoom(base, {base.width, m_fewestLayers, usualSlide});
    }

private:
    int mostLayers() const { return m_hasFixedLayers ? m_fewestLayers : limits::layers; }

    // A sweep's near points may slide far, which moves them little in space. Other clouds have no such few.
    std::optional<SensorModel> withinUsualGrowth() const
    {
        constexpr int farthestSlide = 81, usualLayers = 2;
        for (int slide = usualSlide; slide <= (m_sweep ? farthestSlide : usualSlide); slide *= 3) {
            for (int layers = m_fewestLayers;
                 layers <= std::min(mostLayers(), std::max(m_fewestLayers, usualLayers)); ++layers) {
                for (const LayerUse use : {LayerUse::ReturnsOnly, LayerUse::Any}) {
                    if (auto model = narrowest(layers, slide, use, std::max(1.0, mostGrowth / layers)))
                        return model;
                }
            }
        }
        return std::nullopt;
    }

    std::optional<SensorModel> withManyLayers() const
    {
        constexpr double widest = 8;
        constexpr std::int64_t mostPixelsPerPoint = 50, smallImagePixels = 1 << 20;
        std::int64_t mostPixels = std::max(
            {smallImagePixels, mostPixelsPerPoint * m_cloud.size, m_fewestLayers * m_base.model.pixels()});
        std::optional<SensorModel> best;
        for (int layers = m_fewestLayers;
             layers <= mostLayers() && layers * m_base.model.pixels() <= mostPixels;
             layers += 1 + layers / 4) {
            if (const auto model = narrowest(layers, usualSlide, LayerUse::Any, widest);
                model && model->pixelsOfAllLayers() <= mostPixels) {
                best = model;
                mostPixels = model->pixelsOfAllLayers() - 1;
            }
        }
        return best;
    }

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
            if (isWithinImageLimits(model) &&
                sliderFor(m_cloud, m_base, model).fits({enough, layers, slide}, use))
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
             "cloud; ImageOptions::layers keeps more of their points",
             countText(limits::sweepPoints));
    if (sweep && !base.given.rows.empty() && (!options.sensor || options.sensor->unsettled.widthIsOpen)) {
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
    SensorModel joined = withRoom(agree ? models[0] : base, room);
    // Only some sensors fire at the same azimuths in every turn.
    constexpr double samePhaseColumns = 0.15;
    const auto hasOtherPhases = [&](const SensorModel& model) {
        std::vector<double> apart;
        for (size_t row = 0; row < joined.beams.size(); ++row)
            apart.push_back(std::abs(std::remainder((model.beams[row].phaseDeg - joined.beams[row].phaseDeg) *
                                                        joined.columnsPerTurn() / 360,
                                                    1.0)));
        return median(apart) > samePhaseColumns;
    };
    if (std::any_of(models.begin(), models.end(), hasOtherPhases))
        dropPhases(joined);
    return joined;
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
