#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <tessera/core/compare_options.h>

namespace tessera {

/// Four channels, in steps of 1/255.
using Steps = Vector<double, 4>;
using StepRow = std::vector<Steps>;

/// The largest difference of two channels. NaN equals NaN, and is infinitely far from all else.
double distance_in_steps(const Steps& a, const Steps& b);

/// How far `value` lies outside the box that two colours span.
double distance_from_span(const Steps& value, const Steps& a, const Steps& b);

/// Two images of one size, row by row, on the scale that compare.h's rule gives them. Rows past an edge repeat it.
class ImagePair {
public:
    /// Throws if the sizes differ, or the mask's does.
    ImagePair(const Image& expected, const Image& actual, const Image* mask);

    int width() const { return expected_.width(); }
    int height() const { return expected_.height(); }
    StepRow expected(int y) const { return read(expected_, actual_, y); }
    StepRow actual(int y) const { return read(actual_, expected_, y); }
    /// Which of the row's pixels the mask leaves in.
    std::vector<bool> compared(int y) const;
    /// A quick look. A row may be equal without this.
    bool same_bytes(int y) const;

private:
    static StepRow read(const Image& image, const Image& other, int y);

    const Image &expected_, &actual_;
    const Image* mask_;
};

/// A row of both images, with the rows above and below it.
class RowWindow {
public:
    RowWindow(const ImagePair& images, int y);

    const Steps& expected(int x, int down = 0) const { return at(expected_[1 + down], x); }
    const Steps& actual(int x, int down = 0) const { return at(actual_[1 + down], x); }
    /// Whether, in both images, the pixel lies between the other image's value and one of its neighbours'.
    bool is_moved_edge(int x, double slack) const;

private:
    static const Steps& at(const StepRow& row, int x) {
        return row[std::clamp(x, 0, static_cast<int>(row.size()) - 1)];
    }

    std::array<StepRow, 3> expected_, actual_;
};

struct Verdict {
    enum Kind : uint8_t { masked, tolerated, differs };

    Kind kind = tolerated;
    double difference = 0;
    double squared_color_error = 0;
};

std::vector<Verdict> judge_row(const ImagePair& images, int y, const CompareOptions& options);

}  // namespace tessera
