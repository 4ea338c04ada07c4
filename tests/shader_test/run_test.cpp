#include "shader_test/run_test.h"

#include <cstring>

#include <fmt/format.h>

#include "shader_test/meshes.h"
#include "shader_test/probes.h"
#include "shader_test/textures.h"
#include "shader_test/uniforms.h"

namespace tessera::shader_test {
namespace {

using Buffers = std::map<int, std::shared_ptr<Buffer>>;

std::shared_ptr<const Program> program_of(const TestFile& test) {
    SpirvSource source = compile_glsl(test.shader);
    for (const auto& [column, stream] : test.vertex_data) source.inputs[column] = stream_of_column(column);
    return make_program(source);
}

Buffer& buffer_at(const Buffers& buffers, int binding) {
    if (!buffers.contains(binding)) throw Error(fmt::format("binding {} has no buffer", binding));
    return *buffers.at(binding);
}

void write_word(Buffer& buffer, size_t offset, uint32_t bits) {
    check_word_fits(buffer, offset);
    std::memcpy(&buffer.bytes()[offset], &bits, sizeof bits);
}

/// OpenGL's matrix for the box from `low` to `high` or, in perspective, for the frustum with that near face.
Mat4f projection_of(const Vec3f& low, const Vec3f& high, bool is_perspective) {
    const Vec3f size = high - low, middle = (high + low) / size;
    const float scale = is_perspective ? 2 * low.z : 2;
    Mat4f matrix;
    matrix.column[0].x = scale / size.x;
    matrix.column[1].y = scale / size.y;
    matrix.column[2] = is_perspective ? Vec4f{middle.x, middle.y, -middle.z, -1} : Vec4f{0, 0, -2 / size.z, 0};
    matrix.column[3] = is_perspective ? Vec4f{0, 0, -scale * high.z / size.z, 0} : Vec4f{-middle, 1};
    return matrix;
}

/// The little of OpenGL's state that the commands change. Each clear, draw and dispatch runs at once.
class Context {
public:
    Context(const TestFile& test, Device& device)
        : test_(test), device_(device), program_(program_of(test)), uniforms_(*program_) {
        uniforms_.set_projection({});
    }

    void run(Line& line) {
        if (line.accept("uniform"))
            uniforms_.set(line);
        else if (line.accept("draw"))
            draw(line);
        else if (line.accept("compute"))
            dispatch({line.small_integer(), line.small_integer(), line.small_integer()});
        else if (line.accept("probe"))
            probe(line);
        else if (line.accept("relative probe"))
            probe_color(*read_target_, line, true, tolerance_);
        else if (line.accept("clear"))
            clear(line);
        else if (!set_resource(line) && !set_state(line))
            throw Error(fmt::format("the runner has no command {}", line.word()));
    }

private:
    bool set_resource(Line& line) {
        if (line.accept("texture")) {
            textures_.make(line);
        } else if (line.accept("texparameter")) {
            textures_.set_parameter(line);
        } else if (line.accept("image texture")) {
            const int unit = line.small_integer();
            image_units_[unit] = textures_.at(unit).image;
            if (format_named(line.word()) != image_units_[unit]->format())
                throw Error("Tessera has no views of an image in another format");
        } else if (line.accept("fb")) {
            set_targets(line);
        } else if (line.accept("ssbo")) {
            set_storage(line);
        } else if (line.accept("atomic counters")) {
            counters_[0] = std::make_shared<Buffer>(line.integer() * sizeof(uint32_t));
        } else if (line.accept("atomic counter buffer")) {
            const int binding = line.small_integer();
            counters_[binding] = std::make_shared<Buffer>(line.integer() * sizeof(uint32_t));
        } else if (line.accept("atomic counter")) {
            Buffer& buffer = buffer_at(counters_, line.small_integer());
            const size_t offset = line.integer() * sizeof(uint32_t);
            write_word(buffer, offset, static_cast<uint32_t>(line.integer()));
        } else {
            return false;
        }
        return true;
    }

    bool set_state(Line& line) {
        if (line.accept("ortho")) {
            const Vec4f box = line.is_done() ? Vec4f{0, width(), 0, height()} : line.reals(4);
            uniforms_.set_projection(projection_of({box.x, box.z, -1}, {box.y, box.w, 1}, false));
        } else if (line.accept("frustum")) {
            const Vec4f face = line.reals(4), depths = line.reals(2);
            uniforms_.set_projection(projection_of({face.x, face.z, depths.x}, {face.y, face.w, depths.y}, true));
        } else if (line.accept("tolerance")) {
            for (int i = 0; i < 4 && !line.is_done(); ++i) tolerance_[i] = static_cast<float>(line.real());
        } else if (line.accept("color")) {
            vertex_color_ = line.reals(4);
        } else if (line.accept("ubo array index")) {
            uniforms_.block_index = line.small_integer();
        } else if (line.accept("depthfunc")) {
            depth_comparison_ = comparison_named(line.word());
        } else if (line.accept("enable GL_DEPTH_TEST")) {
            tests_depth_ = true;
        } else if (line.accept("disable GL_DEPTH_TEST")) {
            tests_depth_ = false;
        } else if (line.accept("patch parameter vertices")) {
            patch_size_ = line.small_integer();
        } else if (line.accept("patch parameter default level")) {
            const std::string side = line.word();
            std::vector<double> levels(side == "outer" ? 4 : 2);
            for (double& level : levels) level = line.real();
            fixed_function_[fmt::format("default_{}_levels", side)] = levels;
        } else if (line.accept("clip plane")) {
            const size_t plane = line.integer();
            for (size_t c = 0; c < 4; ++c) fixed_function_["gl_ClipPlane"].at(4 * plane + c) = line.real();
        } else if (line.accept("enable")) {
            enable(line.word(), true);
        } else if (line.accept("disable")) {
            enable(line.word(), false);
        } else {
            // These hold already: the program is linked, and each command has finished.
            return line.accept("link success") || line.accept("memory barrier") || line.accept("shade model smooth") ||
                   line.accept("provoking vertex last");
        }
        return true;
    }

    void enable(const std::string& name, bool is_on) {
        if (name.starts_with("GL_CLIP_PLANE") || name.starts_with("GL_CLIP_DISTANCE")) {
            clip_distances_.set(name.back() - '0', is_on);
        } else if (is_on && !name.ends_with("_PROGRAM_POINT_SIZE")) {
            throw Error(fmt::format("Tessera has no {}", name));
        }
    }

    void set_storage(Line& line) {
        const int binding = line.small_integer();
        if (!line.accept("subdata")) {
            storage_[binding] = std::make_shared<Buffer>(line.integer());
            return;
        }
        const NumberType type = number_type_of(line.word());
        const size_t offset = line.integer();
        write_word(buffer_at(storage_, binding), offset, bits_of(line.number_of(type), type));
    }

    void set_targets(Line& line) {
        const bool is_for_reading = !line.accept("draw"), is_for_drawing = !line.accept("read");
        std::vector<std::shared_ptr<Image>> images;
        if (line.accept("winsys"))
            images = {window_};
        else if (!line.accept("tex 2d"))
            throw Error("the runner draws only to the window and to flat textures");
        while (images.empty() || !line.is_done()) images.push_back(textures_.at(line.small_integer()).image);
        if (is_for_reading) read_target_ = images[0];
        if (is_for_drawing) targets_ = images;
    }

    float width() const { return static_cast<float>(targets_[0]->width()); }
    float height() const { return static_cast<float>(targets_[0]->height()); }
    bool has_depth() const { return targets_[0] == window_; }

    CommandList list_with_targets(bool needs_depth) const {
        CommandList list;
        command::SetTargets targets;
        for (size_t i = 0; i < targets_.size(); ++i) targets.colors.at(i).image = list.add(targets_[i]);
        if (needs_depth && has_depth()) targets.depth.image = list.add(depth_);
        list.record(targets);
        return list;
    }

    Handle<Constants> constants(CommandList& list) const {
        PropertyValues values = uniforms_.values();
        for (const PropertyInfo& property : program_->properties) {
            if (fixed_function_.contains(property.name))
                values[property.name] = Value(fixed_function_.at(property.name));
            const int unit = uniforms_.unit_of(property);
            const Buffers& buffers = property.name.starts_with("atomic_counters") ? counters_ : storage_;
            // A storage block or image that is never written has a read-only type, as uniform blocks and textures do.
            const bool is_uniform_block = property.type == PropertyType::buffer && !property.lacks_default;
            if (is_buffer(property.type) && !is_uniform_block && buffers.contains(unit))
                values[property.name] = buffers.at(unit);
            else if (is_image(property.type) && is_written(property.type) && image_units_.contains(unit))
                values[property.name] = image_units_.at(unit);
            else if (is_sampled(property.type) && textures_.find(unit) != nullptr)
                values[property.name] = textures_.at(unit);
            else if (is_sampled(property.type))
                values[property.name] = default_texture(property.type, DefaultTexture::black);
        }
        return list.add(program_, values);
    }

    void clear(Line& line) {
        if (line.accept("color")) {
            clear_color_ = line.reals(4);
        } else if (line.accept("depth")) {
            clear_depth_ = static_cast<float>(line.real());
        } else {
            CommandList list = list_with_targets(true);
            list.record(command::Clear{clear_color_, has_depth() ? std::optional(clear_depth_) : std::nullopt});
            device_.run(list);
        }
    }

    void draw(Line& line) {
        uint32_t instances = 1;
        MeshData mesh;
        if (line.accept("arrays")) {
            const bool is_instanced = line.accept("instanced");
            const std::string primitive = line.word();
            const int first = line.small_integer(), count = line.small_integer();
            if (is_instanced) instances = line.small_integer();
            mesh = array_mesh(test_, primitive, first, count, patch_size_);
        } else {
            const bool is_instanced = line.accept("instanced");
            if (!line.accept("rect")) throw Error(fmt::format("the runner cannot draw {}", line.word()));
            const bool is_in_pixels = line.accept("ortho"), has_texture = line.accept("tex");
            const bool is_patch = line.accept("patch");
            if (is_instanced) instances = line.small_integer();
            Vec4f place = line.reals(4);
            if (is_in_pixels) place = 2 * (place / Vec4f{width(), height(), width(), height()}) - Vec4f{1, 1, 0, 0};
            mesh = rectangle_mesh(*program_, place, has_texture ? line.reals(4) : Vec4f(0));
            if (is_patch) mesh.topology = patches_of(4);
        }
        add_current_attributes(mesh, *program_, vertex_color_);

        const auto checked = std::make_shared<const Mesh>(std::move(mesh));
        const RenderState state{.cull = Cull::none,
                                .depth_test = tests_depth_ ? depth_comparison_ : Compare::always,
                                .depth_write = tests_depth_,
                                .clip_distances = static_cast<uint8_t>(clip_distances_.to_ulong())};
        CommandList list = list_with_targets(tests_depth_);
        list.record(command::Draw{constants(list),
                                  list.add(state),
                                  list.add(checked),
                                  checked->data().topology,
                                  {checked->element_count(), instances}});
        device_.run(list);
    }

    void dispatch(const Vec3i& groups) {
        CommandList list;
        list.record(command::Dispatch{constants(list), groups});
        device_.run(list);
    }

    void probe(Line& line) const {
        if (line.accept("depth")) {
            probe_depth(*depth_, line);
        } else if (line.accept("ssbo")) {
            const NumberType type = number_type_of(line.word());
            const Buffer& buffer = buffer_at(storage_, line.small_integer());
            probe_word(buffer, line.integer(), type, line, tolerance_.x);
        } else if (line.accept("atomic counter")) {
            const Buffer& buffer = buffer_at(counters_, line.accept("buffer") ? line.small_integer() : 0);
            probe_word(buffer, line.integer() * sizeof(uint32_t), NumberType::unsigned_integer, line, 0);
        } else {
            probe_color(*read_target_, line, false, tolerance_);
        }
    }

    std::shared_ptr<Image> window_image(Format format) const {
        return std::make_shared<Image>(ImageDesc{format, test_.size.x, test_.size.y});
    }

    const TestFile& test_;
    Device& device_;
    std::shared_ptr<const Program> program_;
    Uniforms uniforms_;

    TextureUnits textures_;
    std::map<int, std::shared_ptr<Image>> image_units_;
    Buffers storage_, counters_;

    std::shared_ptr<Image> window_ = window_image(Format::rgba8), depth_ = window_image(Format::d32f);
    std::vector<std::shared_ptr<Image>> targets_{window_};
    std::shared_ptr<Image> read_target_ = window_;

    Vec4f clear_color_{0}, vertex_color_{1}, tolerance_{0.01f};
    float clear_depth_ = 1;
    int patch_size_ = 3;
    std::bitset<max_distances> clip_distances_;
    /// The state of OpenGL's that Tessera takes as properties.
    std::map<std::string, std::vector<double>> fixed_function_{
        {"gl_ClipPlane", std::vector<double>(size_t{4} * max_distances)}};
    bool tests_depth_ = false;
    Compare depth_comparison_ = Compare::less;
};

}  // namespace

void run_test(const std::filesystem::path& file, Device& device) {
    const TestFile test = read_test_file(file);
    Context context(test, device);
    for (Line line : test.commands) {
        try {
            context.run(line);
        } catch (const Error& error) {
            if (!error.place().file.empty()) throw;
            throw error.at({file.string(), fmt::format("line {}", line.number())});
        }
    }
}

}  // namespace tessera::shader_test
