#include "shader_test/hlsl/registers.h"

#include <set>

namespace tessera::shader_test::hlsl {
namespace {

using Register = std::optional<int> Registers::*;

/// The resources of one variable that take one kind of register. They get neighbouring ones.
struct Run {
    std::vector<std::string> names{};
    std::optional<int> first{};
    size_t used_count = 0;        ///< Up to the last that is used.
    size_t first_use = SIZE_MAX;  ///< Among the program's slots.
};

class Allocator {
public:
    Allocator(const Program& program, const std::vector<HlslVariable>& variables) : program_(program) {
        for (size_t use = 0; const ResourceSlot& slot : program.interface.resources) {
            uses_.emplace(program.properties[slot.property].name, use);
            if (slot.sampler) uses_.emplace(program.properties[*slot.sampler].name, use);
            ++use;
        }
        std::set<std::string> seen;
        for (const HlslVariable& variable : variables) {
            if (seen.insert(variable.name).second) add(variable);
        }
    }

    std::map<std::string, Registers> allocate() {
        // The textures of combined samplers come before all others, the longest runs first.
        std::ranges::sort(combined_, [](const Run& a, const Run& b) {
            return std::tie(b.used_count, a.first_use) < std::tie(a.used_count, b.first_use);
        });
        for (std::vector<Run>* runs : {&combined_, &samplers_}) {
            for (Run& run : *runs) run.names.resize(run.first ? run.names.size() : run.used_count);
        }
        textures_.insert(textures_.begin(), combined_.begin(), combined_.end());
        allocate(textures_, &Registers::texture, 0);
        allocate(samplers_, &Registers::sampler, 0);
        allocate(writables_, &Registers::writable, program_.interface.color_count);
        for (auto& [name, registers] : registers_) registers.is_used = uses_.contains(name);
        return std::move(registers_);
    }

private:
    void add(const HlslVariable& variable) {
        const std::string& type = variable.type;
        const bool is_writable = type.starts_with("RW") || type.starts_with("Rasterizer") ||
                                 type.starts_with("Append") || type.starts_with("Consume");
        const bool is_typed =
            type.find("Buffer") != type.npos && type.find("Structured") == type.npos && type.find("Byte") == type.npos;
        std::vector<const PropertyInfo*> own;
        for (const PropertyInfo& property : program_.properties) {
            if (is_resource(property.type) &&
                property.name.substr(0, property.name.find_first_of(".[")) == variable.name)
                own.push_back(&property);
        }
        // A plain `sampler` is declared where it is first used.
        if (type == "sampler") std::ranges::sort(own, {}, &PropertyInfo::name);

        std::map<std::vector<Run>*, Run> runs;
        for (const PropertyInfo* property : own) {
            const auto add_to = [&](std::vector<Run>& kind, bool has_binding, bool may_be_used) {
                Run& run = runs[&kind];
                if (run.names.empty() && has_binding) run.first = property->binding;
                run.names.push_back(property->name);
                if (!may_be_used || !uses_.contains(property->name)) return;
                run.used_count = run.names.size();
                run.first_use = std::min(run.first_use, uses_[property->name]);
            };
            const bool is_old_sampler = type.starts_with("sampler") || uses_.contains("sampler_" + property->name);
            if (is_old_sampler) add_to(combined_, false, is_image(property->type));
            add_to(is_old_sampler || property->type == PropertyType::sampler ? samplers_
                   : is_writable || is_written(property->type)               ? writables_
                                                                             : textures_,
                   true, true);
            if (is_typed) registers_[property->name].channels = channels_of(type);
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
            for (const std::string& name : run.names) taken.insert(*(registers_[name].*kind = next++));
        };
        for (const Run& run : runs) {
            if (run.first) take(run, *run.first);
        }
        for (const Run& run : runs) {
            if (run.first || run.used_count == 0) continue;
            int first = lowest;
            while (taken.lower_bound(first) != taken.lower_bound(first + static_cast<int>(run.names.size()))) ++first;
            take(run, first);
        }
    }

    const Program& program_;
    std::map<std::string, size_t> uses_;
    std::vector<Run> textures_, combined_, samplers_, writables_;
    std::map<std::string, Registers> registers_;
};

}  // namespace

std::map<std::string, Registers> registers_of(const Program& program, const std::vector<HlslVariable>& variables) {
    return Allocator(program, variables).allocate();
}

}  // namespace tessera::shader_test::hlsl
