// What several subcommands need.
#include "commands.h"

#include <charconv>
#include <cmath>
#include <iostream>

#include <fmt/format.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/buffers.h>
#include <tessera/scenes/scene_file.h>

namespace tessera::cli {
namespace {

template <class Number>
Vector<Number, 2> parse_numbers(const char* flag, std::string_view text, std::string_view separators,
                                const char* form) {
    const auto parse = [](std::string_view digits, Number& number) {
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
        return error == std::errc() && end == digits.end() && std::isfinite(number);
    };
    const size_t split = text.find_first_of(separators);
    Vector<Number, 2> pair;
    if (split != std::string_view::npos && parse(text.substr(0, split), pair.x) &&
        parse(text.substr(split + 1), pair.y))
        return pair;
    throw Error({{}, flag}, fmt::format(R"(expected {}, but found "{}")", form, text));
}

}  // namespace

void warn(const std::string& message) { std::cerr << "warning: " << message << '\n'; }

std::string describe(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "there is not enough memory";
    const auto* const own = dynamic_cast<const Error*>(&error);
    std::string message = error.what();
    switch (own != nullptr ? own->remedy() : Remedy::none) {
        case Remedy::raise_memory_limit: return message + "; --max-memory raises it";
        case Remedy::load_shaders:
            return message + (message.ends_with('?') || message.ends_with('.') ? "" : ".") +
                   " Load your own with --shaders FILE";
        case Remedy::none: break;
    }
    return message;
}

void check_output_extension(const std::filesystem::path& file) {
    if (!is_buffer_file(file)) check_image_extension(file);
}

void check_output_kind(const std::filesystem::path& file, bool is_buffer) {
    if (is_buffer == is_buffer_file(file)) return;
    throw Error({file.string()}, is_buffer ? "the result is a buffer, so its name must end in .bin"
                                           : "the result is an image, and .bin is for a buffer that --target names");
}

Vec2i parse_pair(const char* flag, std::string_view text, std::string_view separators, const char* form) {
    return parse_numbers<int>(flag, text, separators, form);
}

Vec2i parse_size(std::string_view text) {
    const Vec2i size = parse_pair("--size", text, "xX", "WxH, such as 1920x1080");
    at_place({{}, "--size"}, [&] { ImageDesc{.width = size.x, .height = size.y}.validate(); });
    return size;
}

Vec2f parse_view(std::string_view text) {
    return parse_numbers<float>("--view", text, ",", "YAW,PITCH, such as 40,20");
}

Scene load(const Engine& engine, const SceneArguments& arguments) {
    if (!(arguments.fps > 0) || std::isinf(arguments.fps)) throw Error({{}, "--fps"}, "it must be finite and above 0");
    if (!std::isfinite(arguments.time)) throw Error({{}, "--time"}, "it must be finite");
    LoadOptions options{{}, arguments.overrides, arguments.camera, warn, engine.max_memory, arguments.channels};
    options.overrides_are_typed = true;
    options.presentation = {.environment = arguments.environment,
                            .transparent = arguments.transparent,
                            .tone_mapping = arguments.tone_mapping,
                            .variant = arguments.variant,
                            .scene = arguments.gltf_scene,
                            .animation = arguments.animation,
                            .turntable = arguments.turntable / arguments.fps};
    if (!arguments.view.empty()) options.presentation.view = parse_view(arguments.view);
    if (!arguments.size.empty()) options.size = parse_size(arguments.size);
    Scene scene = load_scene(arguments.input, engine.registry, options);
    scene.precision = arguments.precision.value_or(scene.precision);
    return scene;
}

}  // namespace tessera::cli
