#include "pipeline/training/Voter.h"

#include "core/Settings.h"

namespace rangeloom {
namespace {

static_assert(settings::neighbours.max == VoteRule::mostNeighbours &&
              settings::window.max == VoteRule::widestWindow);

void setWeights(VoteRule& rule, double sigma)
{
    const int reach = rule.window / 2, size = rule.window * rule.window;
    const auto gaussian = [&](int place) {
        const int down = place / rule.window - reach, across = place % rule.window - reach;
        return std::exp(-(down * down + across * across) / (2 * sigma * sigma));
    };
    double sum = 0;
    for (int place = 0; place < size; ++place)
        sum += gaussian(place);
    for (int place = 0; place < size; ++place)
        rule.weights[place] = float(1 - gaussian(place) / sum);
}

} // namespace

void checkVote(const VoteOptions& options, const SensorModel& model)
{
    settings::neighbours.check(options.neighbours);
    settings::window.check(options.window);
    settings::sigma.check(options.sigma);
    settings::cutoff.check(options.cutoffM);
    if (options.window % 2 == 0)
        fail<UsageError>("VoteOptions::window takes an odd number, not {}", options.window);
    if (model.layers > 1)
        fail<UsageError>(
            "the vote is for an image of one layer; with several, the index says which point each "
            "pixel holds");
}

Voter::Voter(Backend& backend) : m_backend(backend), m_labels(backend, LabelTable::ToLabels) {}

void Voter::prepare(const VoteRequest& request, const SensorModel& model)
{
    const VoteOptions& options = request.options;
    checkVote(options, model);
    m_labels.set(request.map);
    m_rule = {.neighbours = options.neighbours,
              .window = options.window,
              .cutoffM = options.cutoffM > 0 ? float(options.cutoffM) : infinity,
              .labels = m_labels.table(),
              .height = model.height,
              .width = model.width,
              .wraps = model.isFullTurn() && model.width >= options.window};
    setWeights(m_rule, options.sigma);
    if (!request.map)
        return;
    if (request.map->ignoredClasses.size() > VoteRule::mostIgnored)
        fail<UsageError>("a vote ignores at most {} classes", VoteRule::mostIgnored);
    m_rule.ignoredCount = int(request.map->ignoredClasses.size());
    std::ranges::copy(request.map->ignoredClasses, m_rule.ignored);
}

void Voter::vote(VoteOnPoints stage)
{
    if (!m_backend.isCuda())
        m_labels.check(stage.classes, std::int64_t(m_rule.height) * m_rule.width, stage.range);
    stage.rule = m_rule;
    if (stage.points.count > 0)
        m_backend.run(stage);
}

void Voter::vote(const HostImage& image, const PointCloud& cloud, const StridedValues& classes,
                 std::int64_t* out)
{
    m_labels.check(classes, image.model.pixels(), image.range.data());
    const SharedArray<std::int64_t> dense(image.model.pixels());
    for (std::int64_t i = 0; i < dense.size(); ++i)
        dense[i] = classes.at<std::int64_t>(i);
    DeviceArray<float> x(m_backend), y(m_backend), z(m_backend), range(m_backend);
    DeviceArray<std::int32_t> pixels(m_backend);
    DeviceArray<std::int64_t> ofPixels(m_backend), ofPoints(m_backend);
    const PointsView points{.x = x.share(cloud.axes[0]),
                            .y = y.share(cloud.axes[1]),
                            .z = z.share(cloud.axes[2]),
                            .count = cloud.size,
                            .strideBytes = sizeof(float)};
    vote({.points = StridedPoints::of(points, {}),
          .frame = frameOf(image.pose, cloud.origin),
          .pixels = pixels.share(image.pixels),
          .range = range.share(image.range),
          .classes = StridedValues::dense(ofPixels.share(dense)),
          .out = ofPoints.resize(cloud.size)});
    m_backend.download(out, ofPoints.data(), cloud.size * std::int64_t(sizeof(*out)));
}

} // namespace rangeloom
