#include "client-sim/report/plot.hpp"
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace hantei::sim {
namespace {

constexpr double width = 640, height = 320, left = 56, right = width - 20, top = 60, bottom = height - 46;
/// Okabe and Ito's, which the colour-blind can tell apart.
constexpr const char* colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7"};

/// From zero to a round number, in steps of 1, 2 or 5 times a power of ten.
struct Axis {
    double step = 1;
    int steps = 1;

    Axis(double most, double least_step) {
        const double rough = std::max(most / 6, least_step),
                     power = std::pow(10, std::floor(std::log10(rough)));
        step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
        steps = std::max(static_cast<int>(std::ceil(most / step)), 1);
    }

    [[nodiscard]] double place(double value, double from, double to) const {
        return from + (to - from) * std::min(value / (step * steps), 1.0);
    }
};

void write(std::string& out, double x, double y, const char* attributes, const std::string& text) {
    out += fmt::format("<text x='{:g}' y='{:g}' {}>{}</text>\n", x, y, attributes, text);
}

void rule(std::string& out, double y, const char* attributes) {
    out += fmt::format("<path d='M{:g} {:g}H{:g}' {}/>\n", left, y, right, attributes);
}

}  // namespace

std::string to_svg(const Plot& plot) {
    double most_x = 0, most_y = plot.bound.value_or(0);
    for (const Plot::Line& line : plot.lines) {
        for (const Plot::Point& point : line.points) {
            most_x = std::max(most_x, point.x);
            most_y = std::max(most_y, point.y);
        }
    }
    if (plot.bound > 0) most_y = std::min(most_y, 4 * plot.bound.value_or(0));
    const Axis xs(most_x, 1), ys(most_y, 0.1);

    std::string out = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {:g} {:g}' role='img' font-family='sans-serif' "
        "font-size='12' fill='#333'>\n<title>{}</title>\n<rect width='100%' height='100%' fill='#fff'/>\n",
        width, height, plot.title);
    write(out, left, 22, "font-size='15' font-weight='bold'", plot.title);
    write(out, (left + right) / 2, height - 8, "text-anchor='middle'", plot.x_label);
    for (int i = 0; i <= ys.steps; ++i) {
        const double y = ys.place(i * ys.step, bottom, top);
        rule(out, y, "stroke='#e2e2e2'");
        write(out, left - 8, y + 4, "text-anchor='end'", fmt::format("{:g}", i * ys.step));
    }
    for (int i = 0; i <= xs.steps; ++i) {
        write(out, xs.place(i * xs.step, left, right), bottom + 18, "text-anchor='middle'",
              fmt::format("{:g}", i * xs.step));
    }
    if (plot.bound) {
        const double y = ys.place(*plot.bound, bottom, top);
        rule(out, y, "stroke='#333' stroke-dasharray='5 4'");
        write(out, left + 4, y - 5, "", "bound");
    }

    double legend_x = left;
    for (std::size_t i = 0; i < plot.lines.size(); ++i) {
        const Plot::Line& line = plot.lines[i];
        const char* colour = colours[i % std::size(colours)];
        std::string path;
        out += fmt::format("<g fill='{}'>\n", colour);
        write(out, legend_x, 43, "", "&#9679; " + line.name);
        legend_x += 30 + 6.5 * static_cast<double>(line.name.size());
        for (const Plot::Point& point : line.points) {
            const double x = xs.place(point.x, left, right), y = ys.place(point.y, bottom, top);
            path += fmt::format("{:g},{:g} ", x, y);
            out += fmt::format("<circle cx='{:g}' cy='{:g}' r='3.5'><title>{:g}: {:g}</title></circle>\n", x,
                               y, point.x, point.y);
        }
        out += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/></g>\n", path,
                           colour);
    }

    return out + "</svg>\n";
}

}  // namespace hantei::sim
