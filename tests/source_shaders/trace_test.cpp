#include "source_shaders/inspection.h"

namespace tessera::test {
namespace {

std::vector<int> lines_of(const nlohmann::json& trace) {
    std::vector<int> lines;
    for (const nlohmann::json& entry : trace) lines.push_back(entry["line"]);
    return lines;
}

TEST_CASE("a pixel's trace has each line that ran there, with its variables") {
    const Frame frame = covered_frame(covering_program(R"(struct Light { vec2 place; bool on; };
        float doubled(float value) {
            return value * 2;
        }
        void main() {
            float unused = x + 0.5;
            Light lights[2];
            for (int k = 0; k < int(y); ++k)
                lights[k].place = vec2(k, doubled(x));
            if (x > 4)
                discard;
            color = vec4(lights[1].place, 0, 1);
        })"));
    const auto trace_at = [&](Vec2i pixel) {
        return inspection_of(frame, {.pixel = pixel, .traces_lines = true})["history"][0]["trace"];
    };
    const nlohmann::json trace = trace_at({3, 2});
    REQUIRE(lines_of(trace) == std::vector{7, 9, 10, 4, 10, 9, 10, 4, 10, 9, 11, 13});
    CHECK(trace[0]["wrote"] == nlohmann::json{{"unused", 3.5}});
    CHECK((trace[3]["function"] == "doubled" && trace[3]["read"]["value"] == 3 && trace[3]["wrote"]["return"] == 6));
    CHECK((trace[5]["read"]["k"] == 0 && trace[5]["wrote"]["k"] == 1));
    CHECK(trace[8]["wrote"]["lights[1].place"] == nlohmann::json{1, 6});
    CHECK(trace[11]["wrote"]["color"] == nlohmann::json{1, 6, 0, 1});

    const nlohmann::json discarded = trace_at({5, 0});
    CHECK(lines_of(discarded) == std::vector{7, 9, 11, 12});
    CHECK(discarded.back()["discards"] == true);
}

TEST_CASE("a trace ends after 10,000 lines") {
    const Frame frame =
        covered_frame(covering_program("void main() { color = vec4(0);\n"
                                       "for (int k = 0; k < 6000 * int(x == 1 && y == 0); ++k)\n color.r += 1; }"));
    const nlohmann::json fragment = inspection_of(frame, {.pixel = {{1, 0}}, .traces_lines = true})["history"][0];
    CHECK((fragment["trace"].size() == 10'000 && fragment["trace_is_cut_short"] == true));
    CHECK(fragment["named_outputs"][0]["value"][0] == 6000);
}

TEST_CASE("an invocation's trace goes on across barriers, and sees what the others wrote") {
    const Frame frame = kernel_frame(R"(shared uint s[32]; void main() {
        s[i] = g * 10;
        barrier();
        data[g] = s[31 - i];
    })",
                                     2);
    const nlohmann::json traces = inspection_of(frame, {.invocation = {{33, 0, 0}}})["traces"];
    REQUIRE(traces.size() == 1);
    const nlohmann::json& trace = traces[0]["trace"];
    REQUIRE(lines_of(trace) == std::vector{3, 4, 5});
    CHECK(
        (trace[0]["wrote"]["s[1]"] == 330 && trace[2]["read"]["s[30]"] == 620 && trace[2]["wrote"]["data[33]"] == 620));
    CHECK(inspection_of(frame, {.invocation = {{64, 0, 0}}})["traces"].empty());
}

TEST_CASE("a vertex is traced once, and the varyings and outputs of a source shader have their names") {
    Canvas canvas({8, 4}, Format::rgba8_srgb);
    const char* const vertex = R"(#version 450
        in vec4 position; out vec2 place; flat out int number;
        void main() {
            gl_Position = position;
            place = vec2(0.25, 0.5); number = -1 - gl_InstanceID;
        })";
    const char* const fragment =
        "#version 450\nin vec2 place; flat in int number; out vec4 tint; void main() { tint = vec4(place, number, 1); "
        "}";
    canvas.draw(full_screen(0), two_sided(),
                make_program(compile_glsl({.vertex = {{"test.vert", vertex}}, .fragment = {{"test.frag", fragment}}})),
                {}, 2);
    const nlohmann::json all = inspection_of({canvas.list, canvas.color}, {.pixel = {{1, 1}}, .vertex = {{2, 1}}});
    REQUIRE(all["traces"].size() == 1);
    const nlohmann::json& trace = all["traces"][0]["trace"];
    CHECK((trace[0]["file"] == "test.vert" && trace[0]["wrote"]["gl_Position"] == nlohmann::json{3, 1, 0, 1}));
    CHECK(trace[1]["wrote"]["number"] == -2);

    std::map<std::string, nlohmann::json> varyings;
    for (const nlohmann::json& it : all["history"][0]["named_varyings"]) varyings[it["name"]] = it["value"];
    CHECK(nlohmann::json(varyings) == nlohmann::json{{"place", {0.25, 0.5}}, {"number", -1}});
    const nlohmann::json& output = all["history"][0]["named_outputs"][0];
    CHECK((output["name"] == "tint" && output["encoding"] == "linear" && output["stored"] == "encoded"));
}

struct Named {
    struct Varyings {
        Vec2 place;
        Flat<Int> number;
        Vec4 vertex_color;
    };
    struct Outputs {
        Depth depth;
        Vec4 albedo;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {{0.25f, 0.5f}, Int(-7), in.color}}; }
    static Outputs fragment(const Fragment& /*at*/, const Varyings& in) { return {{0.5f}, in.vertex_color}; }
};

/// An array keeps the members from being told apart, and must still compile.
struct Unnamed {
    struct Varyings {
        Float weights[2];
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {{1.0f, 2.0f}}}; }
    static Vec4 fragment(const Fragment& /*at*/, const Varyings& in) { return Vec4(in.weights[1]); }
};

TEST_CASE("a functor's varyings and outputs have the names of its members, and say whether they are encoded") {
    Canvas canvas({4, 4}, Format::rgba8);
    canvas.draw(full_screen(), two_sided(), make_program<Named>("named"));
    canvas.draw(full_screen(), two_sided(), make_program<Unnamed>("unnamed"));
    for (const ColorSpace space : {ColorSpace::linear, ColorSpace::gamma}) {
        const nlohmann::json history =
            inspection_of({canvas.list, canvas.color}, {.pixel = {{1, 1}}, .color_space = space})["history"];
        const nlohmann::json& varyings = history[0]["named_varyings"];
        CHECK((varyings[0]["name"] == "place" && varyings[0]["encoding"] == "linear"));
        CHECK(
            (varyings[1]["name"] == "number" && varyings[1]["value"] == -7 && varyings[1]["interpolation"] == "flat"));
        CHECK(varyings[2]["encoding"] == (space == ColorSpace::gamma ? "encoded" : "linear"));
        const nlohmann::json& output = history[0]["named_outputs"][0];
        CHECK((output["name"] == "albedo" && output["encoding"] == "encoded"));
        CHECK(
            (history[1]["named_varyings"][1]["name"] == "varying 1" && history[1]["named_varyings"][1]["value"] == 2));
    }
}

}  // namespace
}  // namespace tessera::test
