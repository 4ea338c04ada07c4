// The blocks of a .shader file: Shader, Properties, Category, SubShader and Pass.
#include <fmt/core.h>

#include "core/support/file.h"
#include "core/support/spelling.h"
#include "scenes/shaders/unity/scanner.h"

namespace tessera::unity {
namespace {

std::string trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const size_t first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? ""
                                           : std::string(text.substr(first, text.find_last_not_of(spaces) - first + 1));
}

PropertyAttribute attribute_of(std::string_view text) {
    const size_t open = std::min(text.find('('), text.size());
    PropertyAttribute attribute{lower_case(trimmed(text.substr(0, open)))};
    const size_t close = std::min(text.rfind(')'), text.size());
    for (size_t start = open + 1; start < close;) {
        const size_t end = std::min(text.find(',', start), close);
        attribute.arguments.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return attribute;
}

class Parser {
public:
    Parser(std::string_view text, const std::string& file, const WarningHandler& warn) : in_(text, file, warn) {}

    LabShader parse() {
        // Unity takes includes from anywhere in the file, even from outside the Shader block.
        read_includes();
        if (!in_.take("shader")) in_.fail_for("the word Shader");
        shader_.name = in_.quoted("the shader's name");
        LabPass defaults;
        in_.block([&] { read_shader_entry(defaults); });
        read_includes();
        give_includes_to_passes();
        return std::move(shader_);
    }

private:
    /// An include serves the passes of its block, whether they come before or after it.
    struct Include {
        LabCode code;
        int first_pass = 0, end_pass = max_passes;
    };

    bool read_includes() {
        const size_t before = includes_.size();
        while (const std::optional<LabCode> code = in_.code("include")) {
            if (std::ssize(includes_) == max_passes)
                in_.fail(fmt::format("a shader can have at most {} include blocks", max_passes));
            includes_.push_back({*code});
        }
        return includes_.size() > before;
    }

    /// Reads a block, and limits the includes in it to its passes.
    void scope(const std::function<void()>& read) {
        const int first_pass = pass_count_;
        const size_t first_include = includes_.size();
        read();
        for (size_t i = first_include; i < includes_.size(); ++i) {
            if (includes_[i].end_pass == max_passes) includes_[i] = {includes_[i].code, first_pass, pass_count_};
        }
    }

    /// A program takes the includes of its own language around it. Without any, it takes whichever the file has.
    void give_includes_to_passes() {
        int index = 0;
        for (LabSubShader& subshader : shader_.subshaders) {
            for (LabPass& pass : subshader.passes) {
                const auto is_around = [&](const Include& it) { return index >= it.first_pass && index < it.end_pass; };
                const auto take = [&](const std::function<bool(const Include&)>& suits) {
                    if (!pass.includes.empty()) return;
                    for (const Include& include : includes_) {
                        if (include.code.language != LabCode::Language::glsl && suits(include))
                            pass.includes.push_back(include.code);
                    }
                };
                if (pass.program) {
                    const auto is_alike = [&](const Include& it) { return it.code.language == pass.program->language; };
                    take([&](const Include& it) { return is_around(it) && is_alike(it); });
                    if (std::ranges::none_of(includes_, is_alike)) take(is_around);
                    take([&](const Include& it) {
                        return is_alike(it) && it.first_pass <= index && subshader_of(it) == &subshader;
                    });
                }
                ++index;
            }
        }
    }

    const LabSubShader* subshader_of(const Include& include) const {
        ptrdiff_t passes = 0;
        for (const LabSubShader& subshader : shader_.subshaders) {
            passes += std::ssize(subshader.passes);
            if (include.first_pass < passes) return &subshader;
        }
        return nullptr;
    }

    /// Of a Shader or a Category.
    void read_shader_entry(LabPass& defaults) {
        if (in_.take("properties")) {
            in_.block([&] { read_property(); });
        } else if (in_.take("category")) {
            LabPass inner = defaults;
            scope([&] { in_.block([&] { read_shader_entry(inner); }); });
        } else if (in_.take("subshader")) {
            if (std::ssize(shader_.subshaders) == max_passes)
                in_.fail(fmt::format("a shader can have at most {} SubShaders", max_passes));
            scope([&] { read_subshader(defaults); });
        } else if (!read_editor_entry() && !read_inherited(defaults)) {
            fail_for_unknown("Properties, SubShader, Category or Fallback");
        }
    }

    bool read_editor_entry() {
        if (in_.take("fallback")) {
            shader_.fallback_place = in_.place();
            shader_.fallback = in_.take("off") || in_.take("false") ? "" : trimmed(in_.quoted("a shader's name"));
        } else if (in_.take("customeditor") || in_.take("customeditorforrenderpipeline") || in_.take("dependency")) {
            while (in_.sees('"') || in_.sees('=')) in_.skip();
        } else {
            return false;
        }
        return true;
    }

    void read_subshader(LabPass defaults) {
        LabSubShader subshader;
        const auto add = [&](LabPass::Kind kind, const Place& place) -> LabPass& {
            if (++pass_count_ >= max_passes)
                in_.fail(fmt::format("a shader can have at most {} passes", max_passes - 1));
            LabPass& pass = subshader.passes.emplace_back(defaults);
            pass.kind = kind;
            pass.place = place;
            return pass;
        };
        in_.block([&] {
            const Place place = in_.place();
            if (in_.take("pass")) {
                scope([&] { read_pass(add(LabPass::Kind::draws, place)); });
            } else if (in_.take("grabpass")) {
                read_grab(add(LabPass::Kind::grabs, place));
            } else if (in_.take("usepass")) {
                add(LabPass::Kind::borrows, place).name = in_.quoted("a pass's name");
            } else if (const std::optional<LabCode> program = in_.code("program")) {
                add(LabPass::Kind::surface, place).program = program;
            } else if (!read_inherited(defaults)) {
                fail_for_unknown("Pass, Tags, render state or a surface shader's CGPROGRAM");
            }
        });
        subshader.tags = defaults.tags;
        for (LabPass& pass : subshader.passes) pass.tags.insert(defaults.tags.begin(), defaults.tags.end());
        shader_.subshaders.push_back(std::move(subshader));
    }

    void read_pass(LabPass& pass) {
        in_.block([&] {
            const Place place = in_.place();
            if (const std::optional<LabCode> program = in_.code("program")) {
                if (pass.program) throw Error(place, "a pass can have only one program");
                pass.program = program;
            } else if (in_.next_word() == "program") {
                in_.fail("this is a compiled shader; Tessera needs its source");
            } else if (!read_inherited(pass)) {
                fail_for_unknown("Name, Tags, render state or a CGPROGRAM");
            }
        });
    }

    void read_grab(LabPass& grab) {
        std::string texture;
        in_.block([&] {
            if (in_.sees('"')) {
                texture = in_.quoted("a texture's name");
            } else if (!read_inherited(grab)) {
                in_.fail_for("a texture's name in quotes");
            }
        });
        grab.name = texture;
    }

    /// What a pass may say itself, or take from a block around it.
    bool read_inherited(LabPass& pass) {
        if (in_.take("tags")) {
            in_.block([&] {
                const std::string key = lower_case(trimmed(in_.quoted("a tag's name")));
                in_.expect('=');
                pass.tags[key] = trimmed(in_.quoted("a tag's value"));
                in_.take(',');
            });
        } else if (in_.take("name")) {
            pass.name = in_.quoted("the pass's name");
        } else if (in_.take("lod")) {
            in_.number();
        } else if (in_.take("packagerequirements")) {
            in_.skip_block();
        } else {
            return read_includes() || read_state_command(in_, pass.state) ||
                   read_fixed_function_command(in_, pass.fixed);
        }
        return true;
    }

    [[noreturn]] void fail_for_unknown(std::string_view expected) const {
        const std::vector<std::string> words{"Properties", "SubShader", "Category", "Fallback", "Pass",
                                             "GrabPass",   "UsePass",   "Tags",     "Name",     "Cull",
                                             "ZWrite",     "ZTest",     "Offset",   "Blend",    "BlendOp",
                                             "ColorMask",  "Stencil",   "CGPROGRAM"};
        const std::string word = in_.next_word(), nearest = word.empty() ? "" : nearest_name(word, words);
        if (nearest.empty() || lower_case(nearest) == word) in_.fail_for(expected);
        in_.fail(unknown_name("command", word, words));
    }

    void read_property() {
        if (std::ssize(shader_.properties) == max_properties)
            in_.fail(fmt::format("a shader can have at most {} properties", max_properties));
        LabProperty property;
        while (in_.take('[')) property.attributes.push_back(attribute_of(in_.rest_of_attribute()));
        if (in_.sees('}')) return;
        property.name = in_.word("a property's name");
        in_.expect('(');
        property.label = in_.quoted("the property's label");
        in_.expect(',');
        read_type(property);
        in_.expect(')');
        in_.expect('=');
        if (property.is_texture()) {
            property.texture = lower_case(trimmed(in_.quoted("a default texture's name")));
        } else {
            if (in_.sees('[')) in_.fail_for("a number");
            property.value = in_.operand().value;
        }
        if (in_.sees('{')) in_.skip_block();
        in_.take(',');
        // Unity keeps the first of two that have one name.
        if (std::ranges::count(shader_.properties, property.name, &LabProperty::name) == 0)
            shader_.properties.push_back(std::move(property));
    }

    void read_type(LabProperty& property) {
        using enum LabProperty::Kind;
        const std::map<std::string, LabProperty::Kind> kinds{
            {"float", number},  {"int", number},      {"range", number},   {"integer", integer}, {"color", color},
            {"vector", vector}, {"2d", flat},         {"rect", flat},      {"cube", cube},       {"3d", volume},
            {"2darray", array}, {"cubearray", array}, {"any", any_texture}};
        const std::string type = in_.next_word();
        if (type.empty()) in_.fail_for("a property's type");
        if (!kinds.contains(type)) in_.fail(unknown_name("property type", type, keys_of(kinds)));
        in_.skip();
        property.kind = kinds.at(type);
        if (type == "range") {
            if (!in_.sees('(')) in_.fail_for(R"("(")");
            property.range = in_.operand().value.xy();
        } else if (type == "vector" && in_.take(',')) {
            in_.number();  // How many components the inspector shows.
        }
    }

    Scanner in_;
    LabShader shader_;
    std::vector<Include> includes_;
    int pass_count_ = 0;
};

}  // namespace

LabShader parse_shaderlab(std::string_view text, const std::string& file, const WarningHandler& warn) {
    refuse_utf16(text, file);
    return Parser(text, file, warn).parse();
}

std::optional<std::string> name_of_shader(std::string_view text) {
    Scanner in(text, "");
    try {
        return in.take("shader") ? std::optional(in.quoted("a name")) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace tessera::unity
