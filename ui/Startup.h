// Setting Qt up for the window.
#pragma once

#include <QApplication>

#include <memory>

namespace rangeloom {

// Throws an error in words where there is no display, or no OpenGL 3.3.
std::unique_ptr<QApplication> startApplication();

// Only for drawing text into pictures. It needs no display.
std::unique_ptr<QGuiApplication> startWithoutDisplay();

// Of the OpenGL that startApplication() found.
QString glRenderer();

} // namespace rangeloom
