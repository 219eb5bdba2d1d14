// Turns a scan into a range image:  scan_to_image scan.bin range.npy
#include <rangeloom/rangeloom.h>

#include <iostream>

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "usage: scan_to_image SCAN IMAGE\n";
        return 2;
    }
    const rangeloom::Cloud scan = rangeloom::readCloud(argv[1]);

    // With no options, the rows and columns are fitted to the scan.
    const rangeloom::RangeImage image = rangeloom::project(scan);
    std::cout << image.height() << " x " << image.width() << ": " << image.rowsReason() << '\n'
              << image.counts().text() << '\n';

    // Straight ahead is the middle column. An empty pixel is -1.
    const int ahead = image.height() / 2 * image.width() + image.width() / 2;
    std::cout << "range ahead, in the middle row: " << image.range()[ahead] << " m\n";

    image.write(argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
