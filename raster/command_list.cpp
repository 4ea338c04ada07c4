#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include <tessera/raster/command_list.h>

#include "raster/work/draw_constants.h"

namespace tessera {
namespace {

template <class Entry, class T>
const Entry& entry(const std::vector<Entry>& table, Handle<T> handle, const char* kind) {
    if (handle.index >= table.size()) throw Error(fmt::format("the {} is missing, or belongs to another list", kind));
    return table[handle.index];
}

template <class T>
Handle<T> append(std::vector<T>& table, T value) {
    table.push_back(std::move(value));
    return {static_cast<uint32_t>(table.size() - 1)};
}

}  // namespace

void CommandList::record(const Command& command) {
    commands_.push_back(command);
    // Recording is serial, and would mostly wait for the list's fresh memory. A command spans two cache lines.
    constexpr size_t ahead = 8;
    if (commands_.size() + ahead >= commands_.capacity()) return;
    const auto* soon = reinterpret_cast<const char*>(commands_.data() + commands_.size() + ahead);
    __builtin_prefetch(soon, 1);
    __builtin_prefetch(soon + sizeof(Command) / 2, 1);
}

command::Draw& CommandList::record_again(size_t draw) {
    if (draw >= commands_.size() || !std::holds_alternative<command::Draw>(commands_[draw]))
        throw Error(fmt::format("command {} is not a draw", draw));
    record(commands_[draw]);
    return std::get<command::Draw>(commands_.back());
}

void CommandList::reserve(size_t commands) {
    const size_t needed = commands_.size() + commands;
    if (needed > commands_.capacity()) commands_.reserve(needed + needed / 2);
}

void CommandList::set_place(const Place& place) {
    if (places_.empty() || places_.back().second != place) places_.emplace_back(commands_.size(), place);
}

Place CommandList::place_of(size_t command) const {
    const auto after = std::ranges::upper_bound(places_, command, {}, &std::pair<size_t, Place>::first);
    if (after != places_.begin() && !std::prev(after)->second.empty()) return std::prev(after)->second;
    return {{}, fmt::format("command {}", command)};
}

template <class T>
Handle<std::remove_const_t<T>> CommandList::share(std::vector<std::shared_ptr<T>>& table,
                                                  const std::shared_ptr<T>& resource) {
    if (!resource) throw Error("a resource is null");
    const auto [known, is_new] = index_of_.try_emplace(resource.get(), static_cast<uint32_t>(table.size()));
    if (is_new) table.push_back(resource);
    return {known->second};
}

Handle<Image> CommandList::add(const std::shared_ptr<Image>& image, std::string_view name) {
    const Handle<Image> handle = share(images_, image);
    if (handle.index == image_names_.size()) image_names_.push_back({{0, name.empty() ? "image" : std::string(name)}});
    std::map<size_t, std::string>& names = image_names_[handle.index];
    if (!name.empty() && names.rbegin()->second != name) names[commands_.size()] = name;
    return handle;
}

Handle<Mesh> CommandList::add(const std::shared_ptr<const Mesh>& mesh) { return share(meshes_, mesh); }

Handle<Buffer> CommandList::add(const std::shared_ptr<Buffer>& buffer, std::string_view name) {
    const Handle<Buffer> handle = share(buffers_, buffer);
    buffer_names_.resize(buffers_.size());
    if (buffer_names_[handle.index].empty()) buffer_names_[handle.index] = name;
    return handle;
}

Handle<std::string> CommandList::add_name(std::string name) { return append(names_, std::move(name)); }

Handle<Mat4f> CommandList::add_matrices(std::vector<Mat4f> matrices) {
    const size_t first = matrices_.empty() ? 0 : matrices_.back().first + matrices_.back().second.size();
    return {matrices_.emplace_back(static_cast<uint32_t>(first), std::move(matrices)).first};
}

Handle<RenderState> CommandList::add(const RenderState& state) {
    if (!states_.empty() && states_.back() == state) return {static_cast<uint32_t>(states_.size() - 1)};
    return append(states_, state);
}

Handle<Constants> CommandList::add(const std::shared_ptr<const Program>& program, const PropertyValues& values) {
    const Handle<Program> handle = share(programs_, program);
    if (program->abi != shader_abi) {
        throw Error(fmt::format(R"(the shader "{}" was built for another version of Tessera)", program->name));
    }
    data_.resize((data_.size() + alignof(void*) - 1) / alignof(void*) * alignof(void*));
    const Handle<Constants> constants = append(constants_, {handle, data_.size()});
    data_.insert(data_.end(), program->default_constants.begin(), program->default_constants.end());
    for (const PropertyInfo& property : program->properties) {
        if (!is_resource(property.type)) continue;
        set_slot(constants, property, is_sampled(property.type) ? shared_default(property) : Handle<Buffer>{}.index);
    }
    for (const auto& [name, value] : values) {
        // Two stages may each have their own property of one name.
        const std::string& own_name = find_property(program->properties, name).name;
        for (const PropertyInfo& property : program->properties) {
            if (property.name == own_name) set(constants, property, value);
        }
    }
    return constants;
}

void CommandList::set(Handle<Constants> constants, const PropertyInfo& property, const Value& value) {
    if (!is_resource(property.type)) {
        return property.store(value, data_.data() + entry(constants_, constants, "shader").offset);
    }
    property.check(value);
    if (const auto* sampler = std::get_if<Sampler>(&value))
        return set_slot(constants, property, append(samplers_, *sampler).index);
    set_slot(constants, property,
             is_image(property.type) ? append(textures_, std::get<TextureBinding>(value)).index
                                     : add(std::get<std::shared_ptr<Buffer>>(value)).index);
}

void CommandList::replace_programs(
    const std::function<std::shared_ptr<const Program>(const std::shared_ptr<const Program>&)>& replacement) {
    for (std::shared_ptr<const Program>& program : programs_) {
        index_of_.erase(program.get());
        program = replacement(program);
    }
}

uint32_t CommandList::shared_default(const PropertyInfo& property) {
    const auto [known, is_new] = default_textures_.try_emplace({property.type, property.fallback});
    if (is_new) known->second = append(textures_, {default_texture(property.type, property.fallback)}).index;
    return known->second;
}

uint32_t CommandList::slot(Handle<Constants> constants, const PropertyInfo& property) const {
    uintptr_t index = 0;
    std::memcpy(&index, bytes_of(constants).data() + property.offset, sizeof index);
    return static_cast<uint32_t>(index);
}

void CommandList::set_slot(Handle<Constants> constants, const PropertyInfo& property, uintptr_t index) {
    std::memcpy(data_.data() + entry(constants_, constants, "shader").offset + property.offset, &index, sizeof index);
}

Image& CommandList::operator[](Handle<Image> handle) const { return *entry(images_, handle, "image"); }
const Mesh& CommandList::operator[](Handle<Mesh> handle) const { return *entry(meshes_, handle, "mesh"); }
Buffer& CommandList::operator[](Handle<Buffer> handle) const { return *entry(buffers_, handle, "buffer"); }
const RenderState& CommandList::operator[](Handle<RenderState> handle) const { return entry(states_, handle, "state"); }
const TextureBinding& CommandList::operator[](Handle<TextureBinding> handle) const {
    return entry(textures_, handle, "texture");
}
const Sampler& CommandList::operator[](Handle<Sampler> handle) const { return entry(samplers_, handle, "sampler"); }
const Mat4f& CommandList::operator[](Handle<Mat4f> handle) const {
    const auto after = std::ranges::upper_bound(matrices_, handle.index, {}, &decltype(matrices_)::value_type::first);
    const auto& [first, run] =
        entry(matrices_, Handle<Mat4f>{static_cast<uint32_t>(after - matrices_.begin() - 1)}, "matrix");
    return entry(run, Handle<Mat4f>{handle.index - first}, "matrix");
}
const std::string& CommandList::operator[](Handle<std::string> handle) const { return entry(names_, handle, "name"); }
const std::string& CommandList::name_of(Handle<Image> handle, size_t command) const {
    return std::prev(entry(image_names_, handle, "image").upper_bound(command))->second;
}

const std::string& CommandList::name_of(Handle<Buffer> handle) const { return entry(buffer_names_, handle, "buffer"); }

Handle<Buffer> CommandList::find(const Buffer& buffer) const {
    const auto found = index_of_.find(&buffer);
    return found != index_of_.end() ? Handle<Buffer>{found->second} : Handle<Buffer>{};
}

Handle<Image> CommandList::find(const Image& image) const {
    const auto found = index_of_.find(&image);
    return found != index_of_.end() ? Handle<Image>{found->second} : Handle<Image>{};
}

const Program& CommandList::program_of(Handle<Constants> constants) const {
    return *programs_[entry(constants_, constants, "shader").program.index];
}

std::span<const std::byte> CommandList::bytes_of(Handle<Constants> constants) const {
    const size_t size = program_of(constants).default_constants.size();
    return std::span(data_).subspan(constants_[constants.index].offset, size);
}

std::vector<std::byte> CommandList::bytes_of(const command::Draw& draw) const {
    std::vector<std::byte> bytes;
    DrawConstants(*this, draw, bytes_of(draw.constants)).copy_to(bytes);
    return bytes;
}

Handle<TextureBinding> CommandList::texture_of(Handle<Constants> constants, const PropertyInfo& property) const {
    return {slot(constants, property)};
}

Handle<Sampler> CommandList::sampler_of(Handle<Constants> constants, const PropertyInfo& property) const {
    return {slot(constants, property)};
}

Handle<Buffer> CommandList::buffer_of(Handle<Constants> constants, const PropertyInfo& property) const {
    return {slot(constants, property)};
}

}  // namespace tessera
