// What training needs, through the public interface: stacks, label maps, residuals, the vote, and shards.
// tests/python compares their values with NumPy's.
#include "tests/support/Basics.h"

#include <future>

namespace rangeloom::test {
namespace {

const ImageOptions tinyImage{.width = 4, .height = 2, .fovUpDeg = 10, .fovDownDeg = -10};

// A point in each of tinyImage's pixels, and one that lies outside.
Cloud tinyScan()
{
    PointList points;
    for (int pixel = 0; pixel < 8; ++pixel)
        points.push_back(pointToward(135 - 90 * (pixel % 4), pixel < 4 ? 5 : -5, 10 + 5 * pixel));
    points.push_back(pointToward(0, 60, 5));
    return Cloud(PointsView::onHost(points.data(), std::ssize(points)));
}

std::string npyFile(const std::string& type, const std::string& shape, const std::string& values)
{
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}\n", type, shape);
    return "\x93NUMPY\1" + bytesOf('\0', std::uint16_t(header.size())) + header + values;
}

Sequence streetDrive(int scans)
{
    std::vector<Cloud> clouds(scans);
    std::vector<Pose> poses(scans);
    for (int i = 0; i < scans; ++i)
        clouds[i] = streetScan(i), poses[i] = streetPose(i);
    return {clouds, poses};
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT
private slots:
    void aStackHoldsItsChannelsOneAfterAnother()
    {
        const Scratch folder;
        const RangeImage image = project(tinyScan(), tinyImage);
        image.write(folder / "a.npy", {.channel = "index, Range", .means = {0, 10}, .deviations = {1, 5}});
        const std::string stored = contentsOf(folder / "a.npy");
        QVERIFY(stored.find("(2, 2, 4, )") != std::string::npos);
        std::array<float, 16> values{};
        std::memcpy(values.data(), stored.data() + stored.size() - sizeof(values), sizeof(values));
        for (int i = 0; i < 16; ++i)
            VERIFY_NEAR(values[i], i % 8, 1e-5);
        image.write(folder / "b.npy", {.channel = "z,normal,range"});
        QCOMPARE(unproject(folder / "b.npy").size(), 8);
        image.write(folder / "b.tif", {.channel = "range,mask"});
        QVERIFY(contentsOf(folder / "b.tif").find(bytesOf(image.range()[3], 1.f, image.range()[4])) !=
                std::string::npos);
        VERIFY_REFUSED(image.write(folder / "c.png", {.channel = "x,y", .colormap = Colormap::Grey}),
                       "shows one channel");
        VERIFY_REFUSED(image.write(folder / "c.npy", {.channel = "x,w"}), "no channel 'w'");
    }

    void aFieldKeepsItsNameWhateverThatMeansOtherwise()
    {
        const Scratch folder;
        const Cloud cloud =
            tinyScan().withField("a,b", std::vector(9, 7.f)).withField("mask", std::vector(9, 8.f));
        const RangeImage image = project(cloud, tinyImage);
        image.write(folder / "a.npy", {.channel = "a,b"});
        QVERIFY(contentsOf(folder / "a.npy").ends_with(bytesOf(7.f)));
        QCOMPARE(image.channel("mask"), std::vector(8, 8.f));
    }

    void aLabelMapThatCannotBeUsedSaysWhy()
    {
        const Scratch folder;
        for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"", "no learning_map"},
                 {"learning_map: [1, 2]", "a line for each number"},
                 {"learning_map:\n  1: 1\n  2: car", "line 3: learning_map must hold whole numbers"},
                 {"learning_map:\n  1: 1\n  1: 2", "gives 1 two values"},
                 {"learning_map:\n  70000: 1", "labels go from 0"},
                 {"learning_map: {1: 1}\nlearning_ignore: {1: [2]}", "line 2"},
                 {"learning_map: {1: ", "YAML is wrong"}}) {
            const Path file = folder.write("map.yaml", text);
            VERIFY_REFUSED(LabelMap::load(file), cause);
        }
    }

    void pointsTakeTheirPixelsClassesAsLabels()
    {
        const RangeImage image = project(tinyScan(), tinyImage);
        const LabelMap map{{{40, 1}, {44, 1}, {10, 2}}};
        QCOMPARE(image.labelPoints({1, 2, 2, 1, 1, 1, 2, 2}, {}, map),
                 (std::vector<std::int64_t>{40, 10, 10, 40, 40, 40, 10, 10, 0}));
        VERIFY_REFUSED(image.labelPoints({1, 2}), "needs a class for each");
        VERIFY_REFUSED(image.labelPoints({1, 2, 2, 1, 1, 1, 2, 2}, {.window = 4}), "odd");
    }

    void aPredictionThatCannotBeUsedFailsOnlyItsScan()
    {
        const Scratch folder;
        const std::vector<std::pair<std::string, std::string>> files{
            {npyFile("|u1", "2, 4", "\1\2\3\4\5\6\7\1"), ""},
            {npyFile("|u1", "4, 2", std::string(8, 1)), "its shape is 4 x 2"},
            {npyFile("|u1", "2, 4", "\1"), "cut short"},
            {npyFile("|i1", "2, 4", std::string(8, -1)), "the class -1"},
            {npyFile("<f4", "2, 4", std::string(32, '?')), "no class"},
            {npyFile("<f4", "9999999999, 2, 4", std::string(64, 0)), "cut short"},
            {npyFile("<f4", "0, 2, 4", ""), "its shape is"},
            {npyFile("|u1", "", "\1"), "its shape is"},
            {"text", "cut short"}};
        for (std::int64_t i = 0; i < std::ssize(files); ++i)
            folder.write(fmt::format("in/{:06}.npy", i), files[i].first);
        const Sequence scans(std::vector(files.size(), tinyScan()), {});
        const LabelSummary summary = exportLabels(scans, folder / "in", folder / "out",
                                                  {.image = tinyImage, .backend = backendUnderTest()});
        QCOMPARE(contentsOf(folder / "out/000000.label"), bytesOf(1, 2, 3, 4, 5, 6, 7, 1, 0));
        QCOMPARE(summary.failures.size(), files.size() - 1);
        for (const ScanFailure& failure : summary.failures)
            QVERIFY2(failure.message.find(files[failure.scan].second) != std::string::npos,
                     failure.message.c_str());
    }

    void trueLabelsAreNeitherReplacedNorImitated()
    {
        const Scratch folder;
        folder.writeCloud("04/velodyne/0.pcd", tinyScan());
        folder.write("in/0.npy", npyFile("|u1", "2, 4", std::string(8, 1)));
        folder.write("05/labels/0.label", "true");
        const auto into = [&](const char* name) {
            return exportLabels(openScans(folder / "04"), folder / "in", folder / name, {tinyImage});
        };
        VERIFY_REFUSED(into("04/labels"), "true ones");
        VERIFY_REFUSED(into("04/velodyne"), "true ones");
        VERIFY_REFUSED(into("05/labels"), "not written from predictions");
        QCOMPARE(into("04/predictions").written + into("04/predictions").written, 2);
        QCOMPARE(namesIn(folder / "04"), "predictions velodyne");
    }

    void residualsInMemoryAreThoseOfTheFiles()
    {
        const Scratch folder;
        const Sequence scans = streetDrive(4);
        exportDataset(scans, folder / "out",
                      {.view = SequenceView::Residual, .gaps = {3, 1}, .backend = backendUnderTest()});
        const std::vector<float> last = residuals(scans.frames(3, 4), {3, 1}).values;
        QVERIFY(std::ranges::max(last) > 0);
        QVERIFY(contentsOf(folder / "out/000003.npy")
                    .ends_with({reinterpret_cast<const char*>(last.data()), 4 * last.size()}));
    }

    void shardsWriteTheImagesAndLabelsOfTheWholeAtOnce()
    {
        const Scratch folder;
        const Sequence scans = streetDrive(5);
        const auto run = [&](const Path& into, Shard shard) {
            exportDataset(scans, into / "images", {.backend = backendUnderTest(), .shard = shard});
            cleanInto(scans, into / "cleaned", {.backend = backendUnderTest(), .shard = shard});
        };
        run(folder / "whole", {});
        std::array<std::future<void>, 3> shards;
        for (int i = 0; i < 3; ++i)
            shards[i] = std::async(std::launch::async, run, folder / "parts", Shard{i, 3});
        for (std::future<void>& shard : shards)
            shard.get();
        QCOMPARE(namesIn(folder / "parts/images"), namesIn(folder / "whole/images"));
        for (const char* name : {"images/sensor.json", "images/000004.npy", "cleaned/labels/000002.label"})
            QVERIFY(contentsOf(folder / "parts" / name) == contentsOf(folder / "whole" / name));
        QCOMPARE(readCloud(folder / "parts/cleaned/static.0-of-3.pcd").size(), streetScan(0).size());
        VERIFY_REFUSED(run(folder / "parts", {3, 3}), "from 0 to N - 1");
        VERIFY_REFUSED(clean(scans, {.shard = {1, 3}}).labels(0), "another shard");
    }
};

const bool trainingListed = addSuite<TrainingTest>("training", OnBoth);

} // namespace rangeloom::test

#include "TrainingTest.moc"
