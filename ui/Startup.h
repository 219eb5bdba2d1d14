// Setting Qt up for the window.
#pragma once

#include <QApplication>

#include <memory>

namespace rangeloom {

// Throws an error in words where there is no display, or no OpenGL 3.3.
std::unique_ptr<QApplication> startApplication();

// Of the OpenGL that startApplication() found.
QString glRenderer();

} // namespace rangeloom
