#include "golden/runner/scene_test.h"

#include <chrono>

#include <fmt/format.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/buffers.h>

#include "core/codecs/image_codecs.h"
#include "core/support/file.h"
#include "golden/inspector/passes.h"
#include "golden/inspector/undefined.h"
#include "golden/output/buffer_bytes.h"
#include "golden/output/file_names.h"
#include "golden/runner/expectations.h"
#include "scenes/json/read_scene.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;
using Outcome = TestResult::Outcome;

/// How a drawing differs from its golden.
struct Difference {
    std::string summary;
    std::optional<Vec2i> worst_pixel{};
    /// These two take time, and an update needs neither. They are unset where there is nothing to show.
    std::function<std::vector<std::string>()> hints{};
    std::function<Image()> diff{};
};

std::optional<Difference> difference_of(std::string_view golden, const Rendering& drawn,
                                        const CompareOptions& options) {
    if (drawn.buffer) {
        const BufferComparison comparison = compare_buffers(buffer_from(golden), *drawn.buffer, options);
        return comparison.matches ? std::nullopt : std::optional(Difference{comparison.summary()});
    }
    const auto expected = std::make_shared<const Image>(decode_image(golden));
    const Comparison comparison = compare_images(*expected, *drawn.image, options);
    if (comparison.matches) return std::nullopt;
    if (comparison.expected_size != comparison.actual_size) return Difference{comparison.summary()};
    return Difference{comparison.summary(), comparison.largest_at,
                      [=] { return likely_causes(*expected, *drawn.image, options); },
                      [=] { return diff_image(*expected, *drawn.image, options); }};
}

std::string file_bytes_of(const Rendering& drawn, const std::string& name) {
    return drawn.buffer ? std::string(bytes_in(*drawn.buffer)) : encode_image(*drawn.image, name);
}

bool is_all_zeros(const Plane& plane) {
    for (int y = 0; y < plane.height; ++y) {
        if (std::count(plane.at(0, y), plane.at(0, y) + plane.width, std::byte{0}) != plane.width) return false;
    }
    return true;
}

/// The final image is a picture, unless it holds integers or numbers below 0, most of which a PNG would take as equal.
bool has_png_golden(Format format, const std::string& target) {
    const bool is_no_picture = info(format).is_signed || is_integer(format);
    return target.empty() ? !is_no_picture : fits_png(format);
}

/// A depth golden of format version 1 does not say that it is depth, and no stencil was kept beside it.
bool predates_stencil(const fs::path& depth_golden) {
    try {
        return decode_image(read_result_file(depth_golden)).meaning().content != Content::depth;
    } catch (const Error&) {
        return false;
    }
}

class SceneTest {
public:
    enum Mode { real, rehearsal };

    SceneTest(const TestContext& context, const std::string& name, Renderer& renderer, Mode mode)
        : context_(context), renderer_(renderer), mode_(mode), result_{name} {}

    SceneOutcome run() {
        const auto start = std::chrono::steady_clock::now();
        const fs::path& file = context_.scenes.at(result_.name);
        const LoadOptions load{.warn = [&](const std::string& message) { result_.warnings.push_back(message); },
                               .max_memory = context_.options.max_memory};
        SceneOutcome outcome;
        try {
            at_place({file.string()}, [&] { check_scene(load_scene_file(file, context_.registry, load)); });
            outcome.goldens = std::move(goldens_);
        } catch (const Error& error) {
            fail(context_.options.describe(error));
        } catch (const std::exception& error) {
            fail(error.what());
        }
        result_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (taken_) outcome.result = std::move(result_);
        outcome.write_error = write_error_;
        return outcome;
    }

private:
    void check_scene(SceneFile file) {
        file.scene.precision = context_.options.precision.value_or(file.scene.precision);
        // These come first, so that an update accepts nothing from a scene that breaks them.
        check_warnings(file.test);
        if (file.test.forbids_undefined || context_.options.forbids_undefined) check_undefined(file);
        Sequence sequence(file.scene);
        Rendering first = check_expectations(file, sequence);
        is_sound_ = result_.outcome != Outcome::failed;

        for (const double time : file.test.times) {
            for (const std::string& target : file.test.targets) {
                const Rendering drawn = first.image || first.buffer
                                            ? std::exchange(first, {})
                                            : renderer_.render(sequence, {.time = time, .target = target});
                check_target(drawn, time, target, file.test);
                if (drawn.image && has_stencil(drawn.image->format()) && !target.empty())
                    check_stencil(drawn, time, target, file.test);
            }
        }
    }

    void check_target(Rendering drawn, double time, const std::string& target, const TestSettings& test) {
        const std::string golden = golden_name(drawn, time, target);
        if (!goldens_.insert(golden).second) throw Error("two of its targets would share the golden " + golden);
        if (!context_.selection.takes(result_.name, golden)) return;
        taken_ = true;
        const CompareOptions options = drawn.image ? options_of(test, *drawn.image, target) : test.compare;
        if (golden.ends_with(".png") && !fits_png(drawn.image->format()))
            drawn.image = std::make_shared<Image>(to_rgba8(*drawn.image));
        check_golden(drawn, golden, options);
    }

    /// A depth target's stencil has a golden of its own, which it can do without while it is all zeros.
    void check_stencil(const Rendering& depth, double time, const std::string& target, const TestSettings& test) {
        const Rendering stencil{std::make_shared<Image>(stencil_of(*depth.image)), {}};
        const fs::path& folder = context_.options.golden_folder;
        std::error_code ignored;
        if (!fs::exists(folder / golden_name(stencil, time, target + "_stencil"), ignored)) {
            if (is_all_zeros(depth.image->stencil_plane())) return;
            if (!context_.options.update && predates_stencil(folder / golden_name(depth, time, target))) return;
        }
        check_target(stencil, time, target + "_stencil", test);
    }

    /// At each moment that has a golden or an expectation.
    void check_undefined(const SceneFile& file) {
        std::set<double> times(file.test.times.begin(), file.test.times.end());
        for (const Expectation& expected : file.test.expectations) times.insert(expected.time);
        for (const double time : times) {
            const std::string found =
                undefined_text(find_undefined(renderer_.simulate_and_record(file.scene, {.time = time}).commands));
            if (found.empty()) continue;
            return fail(fmt::format("its shaders do what the APIs leave open{}:\n{}",
                                    time != 0 ? fmt::format(", at {} s", time) : "",
                                    found.substr(0, found.size() - 1)));
        }
    }

    void check_warnings(const TestSettings& test) {
        bool any = false;
        for (const std::string& warning : result_.warnings) {
            const auto accepts = [&](const std::string& words) { return warning.find(words) != std::string::npos; };
            if (std::ranges::any_of(test.accepted_warnings, accepts)) continue;
            fail("warning: " + warning);
            any = true;
        }
        if (any)
            note(R"(hint: if that is meant, put some of its words in the scene's "test": {"accept_warnings": [...]})");
    }

    /// Returns the final image at time 0 if it drew that, since the first golden is of the same.
    Rendering check_expectations(const SceneFile& file, Sequence& sequence) {
        std::map<std::pair<double, std::string>, std::vector<const Expectation*>> by_drawing;
        for (const Expectation& expected : file.test.expectations)
            by_drawing[{expected.time, expected.target}].push_back(&expected);
        Rendering first;
        for (const auto& [which, expectations] : by_drawing) {
            const Rendering drawn = renderer_.render(sequence, {.time = which.first, .target = which.second});
            if (which == std::pair(0.0, std::string())) first = drawn;
            for (const Expectation* expected : expectations) {
                try {
                    check_expectation(*expected, drawn);
                } catch (const Error& error) {
                    fail(error.what());
                }
            }
        }
        return first;
    }

    /// Format version 1 kept a final image of r32ui as a PNG. That golden serves until it is updated.
    bool predates_integers(const Image& image, const std::string& stem) const {
        const fs::path& folder = context_.options.golden_folder;
        std::error_code ignored;
        return image.format() == Format::r32ui && !context_.options.update &&
               fs::exists(folder / (stem + ".png"), ignored) && !fs::exists(folder / (stem + ".exr"), ignored);
    }

    std::string golden_name(const Rendering& drawn, double time, const std::string& target) const {
        const std::string stem = result_.name + (target.empty() ? "" : "@" + safe_file_name(target)) +
                                 (time == 0 ? "" : fmt::format("@{}s", time));
        const bool is_png =
            drawn.image && (has_png_golden(drawn.image->format(), target) || predates_integers(*drawn.image, stem));
        std::string name = stem + (drawn.buffer ? ".bin" : is_png ? ".png" : ".exr");
        if (stem != result_.name && context_.scenes.contains(stem))
            throw Error(fmt::format(R"(its golden {} has the name of the scene "{}")", name, stem));
        return name;
    }

    static CompareOptions options_of(const TestSettings& test, const Image& image, const std::string& target) {
        CompareOptions options = options_for(image, test.compare);
        // Without a golden to compare with, an update would accept an image that can never pass.
        if (const auto& mask = test.compare.mask; mask && !options.mask && target.empty()) {
            throw Error(fmt::format("the test's mask is {}x{}, but the image is {}x{}", mask->width(), mask->height(),
                                    image.width(), image.height()));
        }
        return options;
    }

    void check_golden(const Rendering& drawn, const std::string& name, const CompareOptions& options) {
        const fs::path golden = context_.options.golden_folder / name;
        Mismatch mismatch{name, "there is no golden " + golden.string()};
        std::optional<Difference> difference;
        if (mode_ == real) context_.files.remove_failure_files(name);
        if (std::error_code ignored; fs::exists(golden, ignored)) {
            try {
                difference = difference_of(read_result_file(golden), drawn, options);
                if (!difference) return;
                mismatch = {name, name + ": " + difference->summary, golden, {}, {}, difference->worst_pixel};
            } catch (const Error& error) {
                mismatch.detail = Error({golden.string()}, error.cause()).what();
            }
        }
        if (context_.options.update && is_sound_) return update_golden(drawn, name);

        if (!is_sound_) mismatch.refusal = "the scene has a warning or a broken expectation, or does what is undefined";
        if (difference && difference->hints) {
            for (const std::string& hint : difference->hints()) mismatch.detail += "\nhint: " + hint;
        }
        fail(mismatch.detail);
        mismatch.actual = keep(actual_name(name), [&] { return file_bytes_of(drawn, name); });
        if (difference && difference->diff)
            mismatch.diff = keep(diff_name(name), [&] { return encode_png(difference->diff()); });
        result_.mismatches.push_back(std::move(mismatch));
    }

    void update_golden(const Rendering& drawn, const std::string& name) {
        try {
            if (mode_ == rehearsal) return context_.files.check_golden(result_.name, name);
            context_.files.write_golden(result_.name, name, file_bytes_of(drawn, name));
        } catch (const Error& error) {
            return fail(write_error_ = error.what());
        }
        note((context_.options.golden_folder / name).string());
        if (result_.outcome == Outcome::passed) result_.outcome = Outcome::updated;
    }

    /// Puts a file into the failures' folder. Returns its path, or none if it could not: the tests go on without it.
    fs::path keep(const std::string& name, const std::function<std::string()>& bytes) {
        if (context_.options.outputs.failure_folder.empty()) return {};
        try {
            if (mode_ == real) return context_.files.write_failure_file(name, bytes());
            context_.files.check_failure_file(name);
        } catch (const Error& error) {
            note(fmt::format("{} is not kept: {}", name, error.what()));
            if (mode_ == rehearsal) write_error_ = error.what();
        }
        return {};
    }

    void fail(const std::string& why) {
        note(why);
        result_.outcome = Outcome::failed;
        taken_ = true;
    }

    void note(const std::string& line) { result_.detail += (result_.detail.empty() ? "" : "\n") + line; }

    const TestContext& context_;
    Renderer& renderer_;
    Mode mode_;
    TestResult result_;
    std::set<std::string> goldens_;
    std::string write_error_;
    bool taken_ = false, is_sound_ = false;
};

}  // namespace

SceneOutcome test_scene(const TestContext& context, const std::string& name, Renderer& renderer) {
    return SceneTest(context, name, renderer, SceneTest::real).run();
}

void rehearse_scene(const TestContext& context, const std::string& name, Renderer& renderer) {
    const SceneOutcome outcome = SceneTest(context, name, renderer, SceneTest::rehearsal).run();
    if (!outcome.write_error.empty()) throw Error(outcome.write_error);
}

}  // namespace tessera
