// libFuzzer's way into the parser that RANGELOOM_PARSER names. Any input may be refused with an Error;
// none may crash, hang, throw anything else, or allocate much. Seeds are written to RANGELOOM_SEEDS.
#include "core/LabelTables.h"
#include "core/PointCloud.h"
#include "core/Text.h"
#include "core/Unprojector.h"
#include "core/UsualFields.h"
#include "io/calibration/Calibration.h"
#include "io/clouds/Bin.h"
#include "io/clouds/Labels.h"
#include "io/clouds/NpyCloud.h"
#include "io/clouds/Pcd.h"
#include "io/clouds/Ply.h"
#include "io/clouds/TextCloud.h"
#include "io/images/ImageFile.h"
#include "io/images/Npy.h"
#include "io/images/Predictions.h"
#include "io/metadata/Metadata.h"
#include "io/poses/Kitti.h"
#include "io/poses/Times.h"
#include "io/recordings/CloudMessages.h"
#include "io/recordings/RecordedClouds.h"
#include "io/recordings/RecordedPoses.h"
#include "io/survey/E57.h"
#include "io/survey/E57Pages.h"
#include "io/survey/Las.h"
#include "io/survey/Ptx.h"

#include <liblzf/lzf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>

namespace rangeloom {
namespace {

struct Parser {
    std::function<void(const Path&)> parse;
    std::vector<std::string> seeds;
};

std::string floatBytes(int count)
{
    std::vector<float> values(count);
    for (int i = 0; i < count; ++i)
        values[i] = i % 4 == 3 ? 0.5f : float(i % 4 * 7) - 0.01f * float(i);
    return {reinterpret_cast<const char*>(values.data()), 4 * values.size()};
}

std::string packed(const std::string& data)
{
    std::string stream(2 * data.size(), 0);
    stream.resize(lzf_compress(data.data(), data.size(), stream.data(), stream.size()));
    const std::array sizes{std::uint32_t(stream.size()), std::uint32_t(data.size())};
    return std::string(reinterpret_cast<const char*>(sizes.data()), sizeof(sizes)) + stream;
}

std::string npyOf(const std::string& dictionary)
{
    return std::string("\x93NUMPY\1\0", 8) + char(dictionary.size()) + '\0' + dictionary + floatBytes(24);
}

// Also tries the next reader when one refuses.
void attempt(const std::function<void()>& read)
{
    try {
        read();
    } catch (const Error&) {
        return;
    }
}

void use(const Table& table)
{
    finiteBounds(table);
    asPlyTable(PointCloud::fromTable(table).toTable());
    withLasNames(withPlyNames(withPcdNames(table.fields)));
}

// A file in memory, which each call with that number fills anew.
Path fileHolding(std::string_view bytes, int number)
{
    static const std::array files{memfd_create("input", 0), memfd_create("made", 0)};
    const int file = files.at(number);
    if (ftruncate(file, off_t(bytes.size())) != 0 ||
        pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        std::abort();
    return fmt::format("/proc/self/fd/{}", file);
}

void readRecording(const Path& path)
{
    const auto recording = std::make_shared<const Recording>(std::vector{path}, Progress());
    for (const Channel* topic : recording->topicsWith(isCloudKind)) {
        const StoredScans scans = recordedClouds(recording, *topic);
        for (std::int64_t frame = 0; frame < std::min<std::int64_t>(3, scans.count); ++frame)
            attempt([&] { stampText(scans.stampNs(frame)), use(scans.readChecked(frame, {})); });
        readRecordedPoses(*recording, recording->topicsWith(isPoseKind), *topic, {});
    }
}

void readCloudMessage(const Path& path)
{
    const std::string message = InputFile(path).text(0, limits::headerBytes);
    for (const Encoding encoding : {Encoding::Ros1, Encoding::Cdr}) {
        for (const MessageKind kind : {MessageKind::PointCloud2, MessageKind::LivoxCloud}) {
            attempt([&] {
                MessageCursor cursor(message, encoding);
                cursor.header();
                use(takeCloud(cursor, kind));
            });
        }
    }
}

// The input is taken for the bytes between the checksums, which no mutation would get right.
void readPagedE57(const Path& path)
{
    attempt([&] { openE57(path, {}); });
    const InputFile file(path);
    std::string pages;
    for (std::int64_t offset = 0; offset < file.size(); offset += e57PageDataBytes) {
        std::string page = file.text(offset, e57PageDataBytes);
        page.resize(e57PageDataBytes);
        pages += page + packedNumbers(__builtin_bswap32(e57Checksum(page)));
    }
    use(joinedScans(openE57(fileHolding(pages, 1), {}), {}));
}

void readAndWriteLas(const Path& path)
{
    const Table table = readLas(InputFile(path), {}, {});
    use(table);
    OutputFile file(std::filesystem::temp_directory_path() / fmt::format("rangeloom-fuzz-{}.las", getpid()));
    startLas(file, table, table.rows)->append(table);
}

std::map<std::string, Parser> parsers()
{
    const std::string pcd =
        "# .PCD\nVERSION 0.7\nFIELDS x y z _ rgb t\nSIZE 4 4 4 1 4 8\nTYPE F F F U U I\nCOUNT 1 1 1 4 1 1\n"
        "WIDTH 2\nHEIGHT 1\nVIEWPOINT 1 2 3 1 0 0 0\nPOINTS 2\nDATA ";
    const std::string ply =
        " 1.0\ncomment c\nelement face 1\nproperty list uchar int corners\nelement vertex 2\n"
        "property float x\nproperty double y\nproperty short z\nproperty uchar red\nend_header\n";
    const std::string ptx = "2\n1\n1 2 3\n1 0 0\n0 1 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n1 2 3 1\n";
    SensorModel beams;
    beams.setBeams({{2, 0.1, 7}, {-3}});
    const auto readLabels = [](const Path& path) {
        std::vector fields{Field::make<float>("label", 3)};
        addLabels(fields, 3, "scan.bin", path);
    };
    const auto readPoseFiles = [](const Path& path) {
        attempt([&] {
            const PoseFile file = readPoses(path);
            for (size_t layout = 0; layout < file.columns.layouts.size(); ++layout)
                file.rewritten(0, layout, file.pose(file.size() - 1, layout), 1.5);
        });
        attempt([&] { readImuToLidar(path); });
        attempt([&] { readLidarToCamera(path); });
        readTimes(path);
    };
    const auto readMetadata = [](const Path& path) {
        attempt([&] { Unprojector(readSensor(path).model).point(0, 0, 1); });
        parseImageMetadata(readText(path, limits::headerBytes));
    };
    return {
        // tests/fuzz/seeds.py writes the seeds of the first seven.
        {"bag", {readRecording}},
        {"mcap", {readRecording}},
        {"db3", {readRecording}},
        {"messages", {readCloudMessage}},
        {"las", {readAndWriteLas}},
        {"laz", {readAndWriteLas}},
        {"e57", {readPagedE57}},
        {"ptx",
         {[](const Path& path) { use(joinedScans(openPtx(path, {}), {})); },
          {ptx + "1 2 3 0.5 1 2 3\n0 0 0 0.5\n" + ptx + "1,5 2 3\r\n4 5 6\r\n"}}},
        {"text",
         {[](const Path& path) { use(readTextCloud(InputFile(path), {}, {})); },
          {"2\n1 2 3 -4 5 6 7\n8 9 1e1 2 3 4 5\n",
           "# c\r\n\"X (mm)\";y;Height;name;ring\r\nm;m;ft\r\n1,5;2;;\"a;b\";N/A\r\n;;;\r\n",
           ",0,1,2\n0,1.5,2.5,3.5\n", "1\t8.1\t47.1\t400.5\t0\t0.6\t0.8\n"}}},
        {"npy-cloud",
         {[](const Path& path) { use(readNpyCloud(InputFile(path), {}, {})); },
          {npyOf("{'descr': '>f4', 'fortran_order': True, 'shape': (4, 6), }"),
           npyOf("{'descr': '<u1', 'fortran_order': False, 'shape': (2, 3, 7), }"),
           npyOf("{'descr': [('x', '<f4'), ('y', '<f4'), ('', '|V2'), ('z', '<f8', (1,))], 'fortran_order': "
                 "False, 'shape': (2,), }")}}},
        {"pcd",
         {[](const Path& path) { use(readPcd(InputFile(path), {}, {})); },
          {pcd + "ascii\n1 2 3 0 0 0 0 5 -6\n+4,nan,6e1,0,0,0,0,7,8\r\n", pcd + "binary\n" + floatBytes(14),
           pcd + "binary_compressed\n" + packed(floatBytes(12))}}},
        {"ply",
         {[](const Path& path) { use(readPly(InputFile(path), {}, {})); },
          {"ply\nformat ascii" + ply + "1 0\n1 2 3 4\n5 6 7 8\n",
           "ply\nformat ascii 1.0\nelement vertex 1\nproperty list uchar float h\nproperty float x\nproperty "
           "float y\nproperty float z\nend_header\n1 9 1 2 3\n",
           "ply\nformat binary_big_endian" + ply + '\1' + floatBytes(9),
           "ply\nformat binary_little_endian" + ply + '\0' + floatBytes(8)}}},
        {"bin",
         {[](const Path& path) { use(readBin(InputFile(path), {}, {})); }, {floatBytes(240), floatBytes(5)}}},
        {"labels", {readLabels, {floatBytes(3)}}},
        {"poses",
         {readPoseFiles,
          {"1 0 0 1 0 1 0 2 0 0 1 3\n", "# t\n2.5,1,2,3,0,0,0,1\n1.5 0 0 0 0 0.6 0 0.8\n",
           "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0 0 0 0 1\n", "0.1\n0.2\n",
           ",sec,nsec,x [mm],y,z,roll,pitch,yaw_deg,file\n0,1,2,3,4,5,6,7,8,\"a,1.pcd\"\n",
           "1,0,0,5,\n0,1,0,6,\n0,0,1,7,\n0,0,0,1,\n", "id,t\n1,2011-09-26T13:02:25.96+01:00\n"}}},
        {"npy",
         {[](const Path& path) {
              attempt([&] { readNpyPredictions(InputFile(path), {.width = 4, .height = 3}); });
              readNpy(InputFile(path));
          },
          {npyOf("{'descr': '<f4', 'fortran_order': False, 'shape': (4, 6), }"),
           npyOf("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 4), }"),
           npyOf("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 4, 3), }")}}},
        {"calibration",
         {[](const Path& path) {
              const std::string text = readText(path, limits::headerBytes);
              attempt([&] { parseOusterJson(text); });
              attempt([&] { parseVelodyneYaml(text); });
              parseHesaiCsv(text);
          },
          {R"({"a": {"beam_altitude_angles": [2, -1], "beam_azimuth_angles": [3, 1]}, "lidar_mode": "512x10", "lidar_to_sensor_transform": [0,0,0,0,0,0,0,0,0,0,1,36]})",
           "lasers:\n- {vert_correction: 0.1, vert_offset_correction: 0.2}\nnum_lasers: 1\n",
           "Channel,Elevation,Azimuth\n1,2.5,0\n2,-1,3\n"}}},
        {"label-map",
         {[](const Path& path) { LabelTable(LabelMap::load(path), LabelTable::ToLabels).at(1); },
          {"learning_map:\n  0: 0\n  10: 1\nlearning_map_inv: {1: 10}\nlearning_ignore: {0: True}\n"}}},
        {"metadata",
         {readMetadata,
          {toJson(SensorFile{beams, "--view scan"}), toJson(ImageMetadata{beams}),
           toJson(ImageMetadata{
               .model = beams,
               .las = std::make_shared<LasFrame>(LasFrame{.coordinateSystem = {{"a", 1, "b", "c"}}})}),
           toJson(ImageMetadata{.model = {.width = 8, .height = 4, .fovLeftDeg = 20, .layers = 2},
                                .isFilled = true,
                                .invented = SharedArray<std::uint8_t>(64, 1)})}}}};
}

Parser chosenParser()
{
    const char *name = std::getenv("RANGELOOM_PARSER"), *seeds = std::getenv("RANGELOOM_SEEDS");
    Parser parser = parsers().at(name ? name : "pcd");
    for (size_t i = 0; seeds && i < parser.seeds.size(); ++i)
        writeText(Path(seeds) / fmt::format("seed-{}", i), parser.seeds[i]);
    return parser;
}

Parser parser;

} // namespace
} // namespace rangeloom

extern "C" int LLVMFuzzerInitialize(int*, char***)
{
    rangeloom::parser = rangeloom::chosenParser();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size)
{
    rangeloom::attempt([&] {
        rangeloom::parser.parse(rangeloom::fileHolding({reinterpret_cast<const char*>(data), size}, 0));
    });
    return 0;
}
