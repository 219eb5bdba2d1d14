// The options that only `render` has.
#pragma once

#include "app/CommandOptions.h"

namespace rangeloom {

inline Command& addFigureFlags(Command& command, Arguments& to)
{
    FigureOptions& figure = to.render.figure;
    return command.group("The figure (the window copies all of these for what it shows)")
        .choice(settings::figureViews, figure.views)
        .text("--size", "WxH", "In pixels (default 1920x1080)",
              [&figure](auto& value) { std::tie(figure.width, figure.height) = parseSize(value); })
        .choice(settings::background, figure.background)
        .text("--without", joined(settings::decoration.names, ",") + "|all", settings::decoration.help,
              [&figure](auto& list) {
                  for (const std::string_view word : words(list, ", ")) {
                      if (lowered(word) == "all")
                          figure.decorations.clear();
                      else
                          figure.decorations.erase(settings::decoration.parse(word));
                  }
              })
        .text("--camera", "x,y,z,yaw,pitch,distance",
              "What it looks at, which way (pitch 90 is straight down), and from how far; in a sequence it "
              "travels on with the sensor",
              [&figure](auto& value) { figure.camera = parseCamera(value); })
        .number(settings::figurePoint, figure.pointPx)
        .flag("--flat", figure.isFlat, "Leave out the shading that darkens depth edges")
        .text("--scan", "N",
              "Of a sequence, draw only the scan at this place (the first, or that of --frames, is 0), with "
              "the whole map",
              [&to](auto& value) {
                  to.render.scan = parseNumber<std::int64_t>(value);
                  if (!to.render.scan)
                      fail<UsageError>("--scan takes a whole number, not {}", excerpt(value));
              })
        .clip("For the 3D view, or for the range image if only that is shown")
        .flag("--clip-image", to.render.clipsImage, "The range image follows --clip too")
        .repeated("--measure", "x,y,z,x,y,z", "Draw the distance between two points; may be repeated",
                  [&to](auto& value) {
                      const std::vector<double> v =
                          numberList(value, 6, "--measure takes six numbers: the x,y,z of two points");
                      to.render.measurements.push_back({{v[0], v[1], v[2]}, {v[3], v[4], v[5]}});
                  });
}

inline Command& addRenderFlags(Command& command, Arguments& to)
{
    RenderArguments& render = to.render;
    FigureOptions& figure = render.figure;
    return addFigureFlags(command, to)
        .group("Colours")
        .text("--channel", "NAME",
              "height, range, a field of the cloud, rgb, or with --predictions also prediction or errors",
              [&render](auto& value) { render.viewChannel = value; })
        .text("--colormap", joined(settings::colormap.names, "|"), "The colour map",
              [&figure](auto& value) { figure.viewColours.colormap = settings::colormap.parse(value); })
        .text("--limits", "LOW,HIGH", "The values at its ends; by default it is spread over the values",
              [&figure](auto& value) { figure.viewColours.limits = parseLimits(value, "--limits"); })
        .text("--image-channel", "NAME",
              "For the range image, which otherwise follows --channel where it can",
              [&render](auto& value) { render.imageChannel = value; })
        .text("--image-colormap", "NAME", "Likewise",
              [&render](auto& value) { render.imageColormap = settings::colormap.parse(value); })
        .text("--image-limits", "LOW,HIGH", "Likewise",
              [&figure](auto& value) { figure.imageColours.limits = parseLimits(value, "--image-limits"); })
        .text("--image-part", "LEFT,TOP,WIDTH,HEIGHT",
              "Only this part of the range image, in shares of the whole",
              [&figure](auto& value) { figure.imagePart = parsePart(value); })
        .number(settings::differenceLimit, figure.differenceLimitM)
        .number(settings::shownLayer, render.layer)
        .group("Classes")
        .text("--errors-of", "CLASS", "Show the errors of one class, by its name or label",
              [&render](auto& value) { render.examinedClass = value; })
        .text("--hide-classes", "CLASS,CLASS", "Leave out their points", [&render](auto& list) {
            for (const std::string_view word : words(list, ","))
                render.hiddenClasses.emplace_back(word);
        });
}

} // namespace rangeloom
