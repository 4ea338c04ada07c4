#include "shader_test/hlsl/registers.h"

#include <set>

namespace tessera::shader_test::hlsl {
namespace {

/// The resources of one variable that take one kind of register. They get neighbouring ones.
struct Run {
    std::vector<const PropertyInfo*> properties{};
    std::optional<int> first{};
    bool is_used = false;
};

using Register = std::optional<int> Registers::*;

class Allocator {
public:
    Allocator(const Program& program, const std::vector<HlslVariable>& variables) : program_(program) {
        for (const ResourceSlot& slot : program.interface.resources) {
            if (program.properties[slot.property].lacks_default) used_.insert(&program.properties[slot.property]);
            if (slot.sampler) used_.insert(&program.properties[*slot.sampler]);
        }
        std::set<std::string> seen;
        for (const HlslVariable& variable : variables) {
            if (seen.insert(variable.name).second) add(variable);
        }
    }

    std::map<std::string, Registers> allocate() {
        // The textures of combined samplers come before all others.
        textures_.insert(textures_.begin(), combined_.begin(), combined_.end());
        allocate(textures_, &Registers::texture, 0);
        allocate(samplers_, &Registers::sampler, 0);
        allocate(writables_, &Registers::writable, program_.interface.color_count);
        return std::move(registers_);
    }

private:
    void add(const HlslVariable& variable) {
        const std::string& type = variable.type;
        const bool is_writable = type.starts_with("RW") || type.starts_with("Rasterizer") ||
                                 type.starts_with("Append") || type.starts_with("Consume");
        const bool is_typed =
            type.find("Buffer") != type.npos && type.find("Structured") == type.npos && type.find("Byte") == type.npos;
        std::map<std::vector<Run>*, Run> runs;
        for (const PropertyInfo& property : program_.properties) {
            if (!is_resource(property.type) ||
                property.name.substr(0, property.name.find_first_of(".[")) != variable.name)
                continue;
            const auto add_to = [&](std::vector<Run>& kind, bool has_binding) {
                Run& run = runs[&kind];
                if (run.properties.empty() && has_binding) run.first = property.binding;
                run.properties.push_back(&property);
                run.is_used = run.is_used || used_.contains(&property);
            };
            const bool is_combined = is_image(property.type) && type.starts_with("sampler");
            if (is_combined) add_to(combined_, false);
            add_to(is_combined || property.type == PropertyType::sampler ? samplers_
                   : is_writable || is_written(property.type)            ? writables_
                                                                         : textures_,
                   true);
            if (is_typed) registers_[property.name].channels = channels_of(type);
        }
        for (auto& [kind, run] : runs) kind->push_back(std::move(run));
    }

    static int channels_of(const std::string& type) {
        if (!type.ends_with('>')) return 4;
        const char last = type[type.size() - 2];
        return last >= '1' && last <= '4' ? last - '0' : 1;
    }

    void allocate(std::vector<Run>& runs, Register kind, int lowest) {
        std::set<int> taken;
        const auto take = [&](const Run& run, int next) {
            for (const PropertyInfo* property : run.properties)
                taken.insert(*(registers_[property->name].*kind = next++));
        };
        for (const Run& run : runs) {
            if (run.first) take(run, *run.first);
        }
        for (const Run& run : runs) {
            if (run.first || !run.is_used) continue;
            int first = lowest;
            while (taken.lower_bound(first) != taken.lower_bound(first + static_cast<int>(run.properties.size())))
                ++first;
            take(run, first);
        }
    }

    const Program& program_;
    std::set<const PropertyInfo*> used_;
    std::vector<Run> textures_, combined_, samplers_, writables_;
    std::map<std::string, Registers> registers_;
};

}  // namespace

std::map<std::string, Registers> registers_of(const Program& program, const std::vector<HlslVariable>& variables) {
    return Allocator(program, variables).allocate();
}

}  // namespace tessera::shader_test::hlsl
