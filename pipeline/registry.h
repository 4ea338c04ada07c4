#pragma once

#include <tessera/pipeline/feature.h>

namespace tessera {

/// Makes something from a struct of settings that declares its properties.
template <class Product>
struct Factory {
    std::string name;
    std::string help;
    std::vector<PropertyInfo> properties;
    std::shared_ptr<const void> defaults;
    /// `configure` is handed a fresh settings struct, to store properties into.
    std::function<Product(const std::function<void(void*)>& configure)> make;
    /// Likewise, but it only tells how much memory the product will take at least, so that too much can be refused
    /// before any is made. That is the settings' `uint64_t least_bytes() const`, or 0 if they have none.
    std::function<uint64_t(const std::function<void(void*)>& configure)> least_bytes = [](const auto&) { return 0; };

    /// `finish` turns the settings into the product.
    template <class Settings, class Finish>
    static Factory of(std::string name, std::string help, Finish finish) {
        const auto defaults = std::make_shared<const Settings>();
        return {std::move(name),
                std::move(help),
                declared_properties(*defaults),
                defaults,
                [finish](const std::function<void(void*)>& configure) -> Product {
                    Settings settings;
                    configure(&settings);
                    return finish(std::move(settings));
                },
                [](const std::function<void(void*)>& configure) -> uint64_t {
                    Settings settings;
                    configure(&settings);
                    if constexpr (requires { &Settings::least_bytes; }) return settings.least_bytes();
                    return 0;
                }};
    }

    Product operator()(const PropertyValues& values = {}) const {
        return make([&](void* settings) {
            for (const auto& [key, value] : values) find_property(properties, key).store(value, settings);
        });
    }
};

using FeatureFactory = Factory<std::shared_ptr<const Feature>>;
using MeshFactory = Factory<MeshData>;
/// Gives linear values in a float format. Whoever asked for it converts those.
using TextureFactory = Factory<Image>;

/// Everything that a scene file can name. Adding a name twice throws, and so does asking for an unknown one.
class TESSERA_API Registry {
public:
    /// Holds what the pipeline comes with. effects.h adds the effects.
    Registry();

    void add(std::shared_ptr<const Shader> shader);
    void add(Shader shader) { add(std::make_shared<const Shader>(std::move(shader))); }
    void add(FeatureFactory feature);
    void add(MeshFactory mesh);
    void add(TextureFactory texture);

    template <class FeatureType>
    void add_feature(std::string name, std::string help) {
        add(FeatureFactory::of<FeatureType>(std::move(name), std::move(help), [](FeatureType feature) {
            return std::make_shared<const FeatureType>(std::move(feature));
        }));
    }
    /// `Generator` has `MeshData generate() const`, and may have `least_bytes`.
    template <class Generator>
    void add_mesh(std::string name, std::string help) {
        add(MeshFactory::of<Generator>(std::move(name), std::move(help),
                                       [](const Generator& it) { return it.generate(); }));
    }
    /// `Generator` has `Image generate() const`, and may have `least_bytes`.
    template <class Generator>
    void add_texture(std::string name, std::string help) {
        add(TextureFactory::of<Generator>(std::move(name), std::move(help),
                                          [](const Generator& it) { return it.generate(); }));
    }

    const std::shared_ptr<const Shader>& shader(std::string_view name) const;
    const FeatureFactory& feature(std::string_view name) const;
    const MeshFactory& mesh(std::string_view name) const;
    const TextureFactory& texture(std::string_view name) const;

    template <class T>
    using ByName = std::map<std::string, T, std::less<>>;
    const ByName<std::shared_ptr<const Shader>>& shaders() const { return shaders_; }
    const ByName<FeatureFactory>& features() const { return features_; }
    const ByName<MeshFactory>& meshes() const { return meshes_; }
    const ByName<TextureFactory>& textures() const { return textures_; }

    /// As text for people: everything with its properties and their defaults or, given a name, that one thing.
    std::string describe(std::string_view name = {}) const;

private:
    ByName<std::shared_ptr<const Shader>> shaders_;
    ByName<FeatureFactory> features_;
    ByName<MeshFactory> meshes_;
    ByName<TextureFactory> textures_;
};

}  // namespace tessera
