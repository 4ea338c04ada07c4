#include "shader_test/hlsl/run_file.h"

#include <cstring>
#include <set>

#include <fmt/core.h>

#include "shader_test/hlsl/registers.h"
#include "shader_test/hlsl/resources.h"

namespace tessera::shader_test {
namespace hlsl {
namespace {

using StageOfShader = std::optional<HlslStage> HlslShader::*;

constexpr std::pair<std::string_view, StageOfShader> stage_names[] = {
    {"vertex", &HlslShader::vertex},     {"hull", &HlslShader::hull},   {"domain", &HlslShader::domain},
    {"geometry", &HlslShader::geometry}, {"pixel", &HlslShader::pixel}, {"compute", &HlslShader::compute}};

struct DoesNotApply : std::exception {};

struct Source {
    HlslText text;
    bool must_fail = false;
};

struct InputElement {
    int buffer;
    WordFormat format;
    std::string semantic;  ///< As Tessera names the input.
};

/// What the sections so far have set up. Each command runs at once.
class Context {
public:
    Context(std::filesystem::path file, Device& device) : file_(std::move(file)), device_(device) {}

    void read(Section& section, Tally& tally) {
        Words& heading = section.heading;
        if (heading.accept("require")) return require(section.lines);
        if (heading.accept("test")) return test(section, tally);
        if (heading.accept("input layout")) return read_layout(section.lines);
        const std::string kind = heading.word();
        if (heading.accept("shader")) {
            sources_[kind] = {{file_, section.text, heading.number + 1}, heading.must_fail || !heading.is_done()};
            compiled_.clear();
        } else if (kind == "sampler") {
            samplers_[heading.integer()] = read_sampler(section.lines);
        } else if (kind != "preproc" && kind != "effect" && applies_) {
            resources_[{kind, heading.is_done() ? 0 : heading.integer()}] = read_resource(section.lines, kind == "dsv");
        }
    }

private:
    struct Compiled {
        std::shared_ptr<const Program> program;
        std::map<std::string, Registers> registers;
    };

    void require(std::vector<Words>& lines) {
        applies_ = true;
        packs_rows_ = false;
        compiled_.clear();
        for (Words& line : lines) {
            if (line.accept("shader model")) {
                const std::string comparison = line.word();
                applies_ = applies_ && holds("sm" + comparison + line.word());
            } else if (line.accept("options:")) {
                std::set<std::string> options;
                while (!line.is_done()) options.insert(line.word());
                packs_rows_ = options.contains("row-major") && !options.contains("column-major");
            } else if (line.accept("float64") || line.accept("int64") || line.accept("native-16-bit")) {
                applies_ = false;
            }
        }
    }

    void read_layout(std::vector<Words>& lines) {
        layout_.clear();
        compiled_.clear();
        for (Words& line : lines) {
            InputElement element{line.integer(), WordFormat::named(line.word()), line.word()};
            std::ranges::transform(element.semantic, element.semantic.begin(),
                                   [](char c) { return static_cast<char>(std::toupper(c)); });
            const int index = line.is_done() ? 0 : line.integer();
            if (index > 0 || element.semantic == "TEXCOORD") element.semantic += std::to_string(index);
            layout_.push_back(std::move(element));
        }
    }

    void test(Section& section, Tally& tally) {
        int number = 0;
        try {
            if (!applies_) throw DoesNotApply();
            // Later sections count on this one's uniforms, even if it fails.
            for (Words line : section.lines) {
                if (line.accept("uniform")) set_uniform(line, later_uniforms_);
            }
            for (Words& line : section.lines) {
                number = line.number;
                run(line);
            }
            ++tally.passed;
        } catch (const DoesNotApply&) {
            ++tally.skipped;
        } catch (const std::exception& error) {
            const std::string_view cause = error.what();
            if (cause.find("all numbers have 32 bits") != cause.npos) {
                ++tally.skipped;
            } else {
                tally.failures.push_back(fmt::format("{}: line {}: {}", file_.string(), number, cause));
            }
        }
        uniforms_ = later_uniforms_;
    }

    void run(Words& line) {
        if (line.accept("uniform")) return set_uniform(line, uniforms_);
        if (line.accept("draw")) return draw(line);
        if (line.accept("dispatch")) return dispatch({line.integer(), line.integer(), line.integer()});
        if (line.accept("probe")) return probe(line.is_at_number() ? target() : named_resource(line), line, device_);
        if (line.accept("clear")) return clear(named_resource(line), line);
        if (line.accept("copy")) return copy(line);
        if (line.accept("depth")) {
            state_.depth_test = line.comparison();
        } else if (line.accept("sample mask")) {
            state_.sample_mask = static_cast<uint8_t>(line.integer());
        } else if (line.accept("viewport 0")) {
            viewport_ = Rect{line.integer(), line.integer(), line.integer(), line.integer()};
        } else {
            throw Error(fmt::format("Tessera has no {}", line.word()));
        }
    }

    static void set_uniform(Words& line, std::vector<uint32_t>& uniforms) {
        size_t index = line.integer();
        const NumberType type = line.word().starts_with("float") ? NumberType::real : NumberType::signed_integer;
        while (line.is_at_number()) uniforms.at(index++) = line.bits(type);
    }

    Resource& target() {
        const auto [entry, is_new] = resources_.try_emplace({"rtv", 0});
        if (is_new) entry->second.image = std::make_shared<Image>(ImageDesc{Format::rgba32f, 640, 480});
        return entry->second;
    }

    Resource& named_resource(Words& line) {
        const std::string kind = line.word();
        const int slot = kind == "dsv" ? 0 : line.integer();
        return kind == "rtv" && slot == 0 ? target() : resources_.at({kind, slot});
    }

    const Compiled& compiled(bool is_compute) {
        if (const auto known = compiled_.find(is_compute); known != compiled_.end()) return known->second;
        HlslShader shader{.name = file_.filename().string(), .blocks = HlslBlocks::all};
        std::vector<HlslVariable> variables;
        const auto is_wanted = [&](std::string_view name) {
            return sources_.contains(name) && (name == "compute") == is_compute;
        };
        for (const auto& [name, source] : sources_) {
            if (is_wanted(name) && source.must_fail) throw DoesNotApply();
        }
        for (const auto& [name, stage] : stage_names) {
            if (!is_wanted(name)) continue;
            const ParsedHlsl parsed(
                {{{file_, packs_rows_ ? "#pragma pack_matrix(row_major)" : ""}, sources_.find(name)->second.text}});
            shader.*stage = {parsed};
            std::ranges::copy(parsed.globals(), std::back_inserter(variables));
            for (const HlslFunction& function : parsed.functions()) {
                if (function.name == "main") std::ranges::copy(function.parameters, std::back_inserter(variables));
            }
        }
        SpirvSource spirv = compile_hlsl(shader);
        // Tessera's standard streams hold only floats, so each input gets one of its own.
        for (auto& [semantic, stream] : spirv.inputs) stream = semantic;
        const std::shared_ptr<const Program> program = make_program(spirv);
        return compiled_[is_compute] = {program, registers_of(*program, variables)};
    }

    /// Runs the list once `record` has added to it what takes the program's constants.
    void run_with(const Compiled& shader, CommandList& list, const std::function<void(Handle<Constants>)>& record) {
        PropertyValues values;
        std::vector<std::function<void()>> afterwards;
        for (const PropertyInfo& property : shader.program->properties) {
            // An old sampler that also serves other textures is two properties.
            const bool is_twin = property.name.starts_with("sampler_") && !shader.registers.contains(property.name);
            const auto found =
                shader.registers.find(property.name.substr(is_twin ? std::string_view("sampler_").size() : 0));
            if (found != shader.registers.end()) {
                bind(property, found->second, values, afterwards);
            } else if (property.type == PropertyType::buffer && !property.lacks_default &&
                       property.binding.value_or(0) == 0) {
                values[property.name] = std::make_shared<Buffer>(uniforms_);
            }
        }
        record(list.add(shader.program, values));
        device_.run(list);
        for (const std::function<void()>& step : afterwards) step();
    }

    void bind(const PropertyInfo& property, const Registers& at, PropertyValues& values,
              std::vector<std::function<void()>>& afterwards) {
        const Sampler sampler = at.sampler && samplers_.contains(*at.sampler) ? samplers_[*at.sampler] : Sampler{};
        if (property.type == PropertyType::sampler) {
            values[property.name] = sampler;
            return;
        }
        const auto found =
            resources_.find({at.writable ? "uav" : "srv", at.writable.value_or(at.texture.value_or(-1))});
        if (found == resources_.end()) return;
        const Resource& resource = found->second;
        if (resource.counter) values[property.name + "_counter"] = resource.counter;
        if (!at.is_used) return;
        if (resource.image) {
            values[property.name] = TextureBinding{resource.image, sampler};
        } else if (const int channels = resource.format.channels;
                   resource.is_typed && at.channels > 0 && at.channels != channels) {
            // Tessera's buffers have no format, so they hold just what the shader declares.
            const auto repacked = std::make_shared<Buffer>(resource.buffer->bytes().size() / channels * at.channels);
            copy_channels(*resource.buffer, channels, *repacked, at.channels);
            values[property.name] = repacked;
            afterwards.emplace_back([=] { copy_channels(*repacked, at.channels, *resource.buffer, channels); });
        } else {
            values[property.name] = resource.buffer;
        }
    }

    void dispatch(const Vec3i& groups) {
        CommandList list;
        run_with(compiled(true), list, [&](Handle<Constants> constants) {
            list.record(command::Dispatch{constants, groups});
        });
    }

    std::shared_ptr<const Mesh> mesh_of(uint32_t vertices) {
        MeshData mesh{VertexStream(2, std::vector<float>(size_t{2} * vertices))};
        std::map<int, int> strides, offsets;
        for (const InputElement& element : layout_) strides[element.buffer] += element.format.channels;
        for (const auto& [buffer, format, semantic] : layout_) {
            const std::span<const std::byte> bytes = resources_.at({"vb", buffer}).buffer->bytes();
            VertexStream stream(format.channels, std::vector<float>(size_t{vertices} * format.channels));
            stream.type = format.type;
            for (size_t vertex = 0; vertex < vertices && 4 * (vertex + 1) * strides[buffer] <= bytes.size(); ++vertex)
                std::memcpy(&stream.values[vertex * format.channels],
                            &bytes[4 * (vertex * strides[buffer] + offsets[buffer])], size_t{4} * format.channels);
            offsets[buffer] += format.channels;
            mesh.attributes[semantic] = std::move(stream);
        }
        return std::make_shared<const Mesh>(std::move(mesh));
    }

    static Topology read_topology(Words& line) {
        if (line.is_at_number()) {
            const int size = line.integer();
            line.accept("control point patch list");
            return patches_of(size);
        }
        if (line.accept("triangle list")) return Topology::triangles;
        if (line.accept("triangle strip")) return Topology::triangle_strip;
        if (line.accept("point list")) return Topology::points;
        if (line.accept("line list")) return Topology::lines;
        if (line.accept("line strip")) return Topology::line_strip;
        throw Error(fmt::format("the runner cannot draw a {}", line.word()));
    }

    void draw(Words& line) {
        Topology topology = Topology::triangles;
        DrawRange range{3};
        if (line.accept("quad")) {
            layout_ = {{0, {2}, "POSITION"}};
            resources_[{"vb", 0}].buffer = std::make_shared<Buffer>(std::vector<float>{-2, -2, -2, 4, 4, -2});
            sources_.try_emplace("vertex", Source{{"the runner's vertex stage",
                                                   "float4 main(float4 p : POSITION) : SV_Position { return p; }"}});
        } else {
            topology = read_topology(line);
            range.count = line.integer();
            if (line.is_at_number()) range.instance_count = line.integer();
        }
        const Compiled& shader = compiled(false);
        CommandList list;
        command::SetTargets targets{.layers = target().image->desc().layers};
        for (const auto& [key, resource] : resources_) {
            if (key.first == "rtv") targets.colors.at(key.second).image = list.add(resource.image);
            if (key.first == "dsv") targets.depth.image = list.add(resource.image);
        }
        list.record(targets);
        if (viewport_) list.record(command::SetViewport{*viewport_});
        run_with(shader, list, [&](Handle<Constants> constants) {
            list.record(command::Draw{constants, list.add(state_), list.add(mesh_of(range.count)), topology, range});
        });
    }

    void clear(const Resource& resource, Words& line) {
        CommandList list;
        command::SetTargets targets{.layers = resource.image->desc().layers};
        const bool has_depth = is_depth(resource.image->format());
        (has_depth ? targets.depth : targets.colors[0]).image = list.add(resource.image);
        list.record(targets);
        list.record(has_depth ? command::Clear{.depth = line.real()}
                              : command::Clear{Vec4f{line.real(), line.real(), line.real(), line.real()}});
        device_.run(list);
    }

    void copy(Words& line) {
        const std::shared_ptr<Image> from = named_resource(line).image, to = named_resource(line).image;
        CommandList list;
        list.record(command::Copy{{list.add(from)}, {list.add(to)}, {0, 0, from->width(), from->height()}});
        device_.run(list);
    }

    std::filesystem::path file_;
    Device& device_;
    bool applies_ = true, packs_rows_ = false;
    std::map<std::string, Source, std::less<>> sources_;
    std::map<bool, Compiled> compiled_;  ///< By whether it is the compute stage.

    std::map<std::pair<std::string, int>, Resource> resources_;
    std::map<int, Sampler> samplers_;
    std::vector<InputElement> layout_;
    std::vector<uint32_t> uniforms_ = std::vector<uint32_t>(4096), later_uniforms_ = uniforms_;
    RenderState state_{.cull = Cull::none, .front_face = FrontFace::cw, .depth_test = Compare::less};
    std::optional<Rect> viewport_;
};

}  // namespace
}  // namespace hlsl

Tally run_hlsl_file(const std::filesystem::path& file, Device& device) {
    Tally tally;
    hlsl::Context context(file, device);
    for (hlsl::Section& section : hlsl::read_sections(file)) {
        try {
            context.read(section, tally);
        } catch (const Error& error) {
            tally.failures.push_back(
                fmt::format("{}: line {}: {}", file.string(), section.heading.number, error.what()));
        }
    }
    return tally;
}

}  // namespace tessera::shader_test
