#include "golden/runner/scene_test.h"

#include <chrono>

#include <fmt/format.h>

#include <tessera/core/image_file.h>

#include "core/codecs/image_codecs.h"
#include "core/support/file.h"
#include "golden/output/file_names.h"
#include "golden/output/json_values.h"
#include "scenes/json/read_scene.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;
using Outcome = TestResult::Outcome;

/// What is wrong with a scene fails its test. This is for what is wrong with the run, and stops it.
struct CannotWrite {
    Error error;
};

void save(const Image& image, const fs::path& file) {
    try {
        save_image_and_folders(image, file);
    } catch (const Error& error) {
        throw CannotWrite{error};
    }
}

void check_expectation(const Expectation& expected, const Image& image) {
    const Rect& rect = expected.rect;
    if (intersection(rect, {0, 0, image.width(), image.height()}) != rect) {
        throw Error(expected.place,
                    fmt::format("it reaches outside the image, which is {}x{}", image.width(), image.height()));
    }
    // The value is first stored as a pixel is, so that 0.5 is what a target would make of 0.5.
    Image stored({.format = image.format() == Format::rgba8_srgb ? Format::rgba8 : image.format()});
    Vec4f wanted = expected.value;
    stored.write_row(0, {&wanted, 1});
    stored.read_stored_row(0, {&wanted, 1});

    std::vector<Vec4f> row(image.width());
    for (int y = rect.y; y < rect.bottom(); ++y) {
        image.read_stored_row(y, row);
        for (int x = rect.x; x < rect.right(); ++x) {
            for (int c = 0; c < expected.channels; ++c) {
                const bool was_clamped = info(image.format()).kind == NumberKind::normalized &&
                                         (expected.value[c] < 0 || expected.value[c] > 1);
                if (!was_clamped && std::abs(double{row[x][c]} - wanted[c]) * 255 <= expected.tolerance * 1.0001)
                    continue;
                throw Error(expected.place, fmt::format("expected {} at {},{}, but found {}",
                                                        json_text(json_of(expected.value, expected.channels)), x, y,
                                                        json_text(json_of(row[x]))));
            }
        }
    }
}

class SceneTest {
public:
    SceneTest(const std::string& name, const TestOptions& options, const Selection& selection)
        : options_(options), selection_(selection), result_{name} {}

    /// Returns the names of all its goldens.
    std::set<std::string> run(const SceneFile& file, Renderer& renderer) {
        const auto draw = [&](double time, const std::string& target) {
            return renderer.render(file.scene, {.time = time, .target = target}).image;
        };
        // These come first, so that --update accepts no image that breaks them.
        std::map<std::pair<double, std::string>, std::vector<const Expectation*>> by_image;
        for (const Expectation& expected : file.test.expectations)
            by_image[{expected.time, expected.target}].push_back(&expected);
        std::shared_ptr<Image> first_image;
        for (const auto& [moment, expectations] : by_image) {
            const std::shared_ptr<Image> image = draw(moment.first, moment.second);
            if (moment == std::pair(0.0, std::string())) first_image = image;
            for (const Expectation* expected : expectations) {
                try {
                    check_expectation(*expected, *image);
                } catch (const Error& error) {
                    fail(error.what());
                }
            }
        }
        may_update_ = options_.update && result_.outcome != Outcome::failed;

        std::set<std::string> goldens;
        for (const double time : file.test.times) {
            for (const std::string& target : file.test.targets) {
                const std::shared_ptr<Image> image = first_image ? std::exchange(first_image, {}) : draw(time, target);
                const bool as_png = target.empty() || fits_png(image->format());
                const std::string stem = result_.name + (target.empty() ? "" : "@" + safe_file_name(target)) +
                                         (time == 0 ? "" : fmt::format("@{}s", time));
                const std::string golden = stem + (as_png ? ".png" : ".exr");
                if (!goldens.insert(golden).second) throw Error("two of its targets would share the golden " + golden);
                if (stem != result_.name && selection_.has_scene(stem))
                    throw Error(fmt::format(R"(its golden {} has the name of the scene "{}")", golden, stem));
                if (!selection_.takes(result_.name, golden)) continue;
                taken_ = true;
                const CompareOptions compare =
                    target.empty() ? file.test.compare : options_for(*image, file.test.compare);
                as_png && !fits_png(image->format()) ? check(to_rgba8(*image), golden, compare)
                                                     : check(*image, golden, compare);
            }
        }
        return goldens;
    }

    void fail(const std::string& why) {
        note(why);
        result_.outcome = Outcome::failed;
        taken_ = true;
    }

    std::optional<TestResult> result() const { return taken_ ? std::optional(result_) : std::nullopt; }

private:
    void note(const std::string& line) { result_.detail += (result_.detail.empty() ? "" : "\n") + line; }

    void check(const Image& image, const std::string& name, const CompareOptions& compare) {
        const fs::path golden = options_.golden_folder / name;
        // Without a golden to compare with, --update would accept an image that can never pass.
        if (compare.mask && !options_for(image, compare).mask) {
            throw Error(fmt::format("the test's mask is {}x{}, but the image is {}x{}", compare.mask->width(),
                                    compare.mask->height(), image.width(), image.height()));
        }
        FailedImage failure{name, "there is no golden " + golden.string()};
        std::optional<Image> expected;
        try {
            std::error_code ignored;
            if (fs::exists(golden, ignored)) expected = load_image(golden);
        } catch (const Error& error) {
            failure.detail = error.what();
        }
        if (expected) {
            const Comparison comparison = compare_images(*expected, image, compare);
            if (comparison.matches) return remove_evidence(name);
            failure = {name, name + ": " + comparison.summary(), golden};
            if (comparison.expected_size == comparison.actual_size) failure.worst_pixel = comparison.largest_at;
        }
        remove_evidence(name);
        if (may_update_) {
            save(image, golden);
            note(golden.string());
            if (result_.outcome == Outcome::passed) result_.outcome = Outcome::updated;
            return;
        }
        if (expected) {
            for (const std::string& cause : likely_causes(*expected, image, compare))
                failure.detail += "\nhint: " + cause;
        }
        if (!options_.failure_folder.empty()) {
            save(image, failure.actual = actual_file(name));
            if (expected && failure.worst_pixel)
                save(diff_image(*expected, image, compare), failure.diff = diff_file(name));
        }
        fail(failure.detail);
        result_.failed_images.push_back(std::move(failure));
    }

    fs::path actual_file(const fs::path& name) const {
        return (options_.failure_folder / name).replace_extension(".actual" + name.extension().string());
    }
    fs::path diff_file(const fs::path& name) const {
        return (options_.failure_folder / name).replace_extension(".diff.png");
    }

    /// What an earlier run left would pass for this one's.
    void remove_evidence(const std::string& name) const {
        if (options_.failure_folder.empty()) return;
        std::error_code ignored;
        fs::remove(actual_file(name), ignored);
        fs::remove(diff_file(name), ignored);
    }

    const TestOptions& options_;
    const Selection& selection_;
    TestResult result_;
    bool taken_ = false, may_update_ = false;
};

}  // namespace

SceneOutcome test_scene(const std::string& name, const fs::path& file, const Registry& registry, Renderer& renderer,
                        const TestOptions& options, const Selection& selection) {
    const auto start = std::chrono::steady_clock::now();
    SceneOutcome outcome;
    SceneTest test(name, options, selection);
    const LoadOptions load{.warn = [&](const std::string& message) { outcome.warnings.push_back(message); },
                           .max_memory = options.max_memory};
    try {
        outcome.goldens =
            at_place({file.string()}, [&] { return test.run(load_scene_file(file, registry, load), renderer); });
    } catch (const CannotWrite& failure) {
        throw Error(failure.error);
    } catch (const std::exception& error) {
        test.fail(error.what());
    }
    outcome.result = test.result();
    if (outcome.result)
        outcome.result->seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return outcome;
}

}  // namespace tessera
