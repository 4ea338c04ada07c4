#include "scenes/models/gltf/document.h"

#include <fmt/core.h>

#include "core/codecs/image_codecs.h"
#include "core/support/file.h"
#include "scenes/models/gltf/container.h"
#include "scenes/models/gltf/glb.h"
#include "scenes/models/importers.h"

namespace tessera {
namespace {

/// An accessor without a buffer view takes no room in the file, so only this bounds it.
constexpr size_t most_elements = size_t{1} << 26;

/// Images are decoded later, in parallel. Those in buffer views are read then too, once their bounds are checked.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

bool read_whole_file(std::vector<unsigned char>* bytes, std::string* /*error*/, const std::string& path,
                     void* /*user*/) {
    const std::string contents = read_file(path);
    bytes->assign(contents.begin(), contents.end());
    return true;
}

/// tinygltf also looks in the current folder, where a file of the same name could belong to another model.
bool exists_beside_model(const std::string& path, void* /*user*/) {
    std::error_code ignored;
    return std::filesystem::path(path).is_absolute() && std::filesystem::exists(path, ignored);
}

template <class Stored, class T>
T component(const unsigned char* bytes, bool normalized) {
    Stored value{};
    std::memcpy(&value, bytes, sizeof value);
    if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<T>) {
        if (normalized)
            return std::max(static_cast<T>(value) / static_cast<T>(std::numeric_limits<Stored>::max()), T{-1});
    }
    return static_cast<T>(value);
}

template <class T>
auto component_reader(int component_type) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return &component<uint8_t, T>;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return &component<uint16_t, T>;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return &component<uint32_t, T>;
        default: break;
    }
    if constexpr (std::is_floating_point_v<T>) {
        if (component_type == TINYGLTF_COMPONENT_TYPE_BYTE) return &component<int8_t, T>;
        if (component_type == TINYGLTF_COMPONENT_TYPE_SHORT) return &component<int16_t, T>;
        if (component_type == TINYGLTF_COMPONENT_TYPE_FLOAT) return &component<float, T>;
    }
    throw Error(fmt::format("the component type {} cannot be used here", component_type));
}

}  // namespace

const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions, const char* extension,
                                       const char* key) {
    static const tinygltf::Value null;
    const auto found = extensions.find(extension);
    return found != extensions.end() && found->second.IsObject() ? found->second.Get(key) : null;
}

GltfDocument::GltfDocument(const std::filesystem::path& path, const WarningHandler& warn, MemoryBudget& budget)
    : path_(path), budget_(budget) {
    const std::string bytes = read_gltf_container(path),
                      folder = std::filesystem::absolute(path).parent_path().string();
    tinygltf::TinyGLTF parser;
    parser.SetImageLoader(keep_encoded, nullptr);
    parser.SetFsCallbacks(
        {exists_beside_model, [](const std::string& name, void*) { return name; }, read_whole_file, nullptr, nullptr});
    std::string errors, warnings;
    const auto size = static_cast<unsigned>(bytes.size());
    const bool parsed =
        is_glb(bytes) ? parser.LoadBinaryFromMemory(&model_, &errors, &warnings,
                                                    reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
                      : parser.LoadASCIIFromString(&model_, &errors, &warnings, bytes.data(), size, folder);

    if (!parsed)
        throw Error("this is not a valid glTF file: " + errors.substr(0, std::min<size_t>(errors.find('\n'), 300)));
    for (const std::string& name : model_.extensionsUsed) {
        if (!is_supported_extension(name))
            warnings += fmt::format("\nthe extension {} is not supported, and is ignored", name);
    }
    if (std::ranges::any_of(model_.textures, [](const tinygltf::Texture& texture) { return texture.source < 0; }))
        warnings += "\na texture without a source is ignored";
    pass_on_warnings(warnings, path, warn);
}

Place GltfDocument::place(std::string_view list, size_t index) const {
    return {path_.string(), fmt::format("/{}/{}", list, index)};
}

std::span<const unsigned char> GltfDocument::view_bytes(int index) const {
    const tinygltf::BufferView& view = entry(model_.bufferViews, index, "buffer views");
    return at_place(place("bufferViews", index), [&] {
        const std::span buffer = entry(model_.buffers, view.buffer, "buffers").data;
        if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
            throw Error(fmt::format("{} bytes from offset {} reach past the buffer's {}", view.byteLength,
                                    view.byteOffset, buffer.size()));
        }
        return buffer.subspan(view.byteOffset, view.byteLength);
    });
}

template <class T>
std::vector<T> GltfDocument::read_elements(int view, size_t offset, size_t count, int components, int component_type,
                                           bool normalized) const {
    const auto read_component = component_reader<T>(component_type);
    if (count > most_elements) throw Error(fmt::format("an accessor may have at most {} elements", most_elements));
    budget_.charge(count * components * sizeof(T));
    if (view < 0) return std::vector<T>(count * components);

    const std::span bytes = view_bytes(view);
    const size_t component_size = tinygltf::GetComponentSizeInBytes(component_type),
                 element_size = component_size * components;
    const size_t stride = model_.bufferViews[view].byteStride != 0 ? model_.bufferViews[view].byteStride : element_size;
    if (stride < element_size)
        throw Error(fmt::format("its elements take {} bytes, but the stride is {}", element_size, stride));
    if (offset > bytes.size() || (count > 0 && (count - 1) * stride + element_size > bytes.size() - offset)) {
        throw Error(fmt::format("{} elements from offset {} reach past the buffer view's {} bytes", count, offset,
                                bytes.size()));
    }
    std::vector<T> values(count * components);
    for (size_t i = 0; i < count; ++i) {
        for (int c = 0; c < components; ++c)
            values[i * components + c] = read_component(&bytes[offset + i * stride + c * component_size], normalized);
    }
    return values;
}

template <class T>
std::vector<T> GltfDocument::read_accessor(int index) const {
    const tinygltf::Accessor& accessor = entry(model_.accessors, index, "accessors");
    return at_place(place("accessors", index), [&] {
        const int components = tinygltf::GetNumComponentsInType(accessor.type);
        const auto read = [&](int view, size_t offset, size_t count) {
            return read_elements<T>(view, offset, count, components, accessor.componentType, accessor.normalized);
        };
        std::vector<T> values = read(accessor.bufferView, accessor.byteOffset, accessor.count);
        const auto& sparse = accessor.sparse;
        if (!sparse.isSparse) return values;

        const auto places = read_elements<uint32_t>(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count,
                                                    1, sparse.indices.componentType, false);
        const std::vector<T> replacements = read(sparse.values.bufferView, sparse.values.byteOffset, sparse.count);
        for (size_t i = 0; i < places.size(); ++i) {
            if (places[i] >= accessor.count)
                throw Error(fmt::format("a sparse index is {}, but there are {} elements", places[i], accessor.count));
            std::copy_n(&replacements[i * components], components, &values[size_t{places[i]} * components]);
        }
        return values;
    });
}

VertexStream GltfDocument::floats(int accessor) const {
    std::vector<float> values = read_accessor<float>(accessor);
    return {tinygltf::GetNumComponentsInType(model_.accessors[accessor].type), std::move(values)};
}

VertexStream GltfDocument::attribute(const std::map<std::string, int>& attributes, const std::string& name) const {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    VertexStream stream = floats(found->second);
    if (stream.components > 4) throw Error(fmt::format("the attribute {} must be a number or a vector", name));
    return stream;
}

std::vector<uint32_t> GltfDocument::indices(const tinygltf::Primitive& primitive) const {
    if (!primitive.attributes.contains(indices_attribute)) return {};
    const int accessor = primitive.attributes.at(indices_attribute);
    std::vector<uint32_t> values = read_accessor<uint32_t>(accessor);
    if (values.empty() || model_.accessors[accessor].type != TINYGLTF_TYPE_SCALAR)
        throw Error(place("accessors", accessor), "indices must be one or more scalars");
    return values;
}

Image GltfDocument::image(int index) const {
    const tinygltf::Image& image = entry(model_.images, index, "images");
    return at_place(place("images", index), [&] {
        if (image.bufferView < 0 && image.image.empty()) {
            try {
                return load_image(file_of_uri(path_, image.uri), budget_);
            } catch (const Error& error) {
                throw Error(error.what());
            }
        }
        const std::span bytes = image.bufferView >= 0 ? view_bytes(image.bufferView) : std::span(image.image);
        return decode_image({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, budget_);
    });
}

}  // namespace tessera
