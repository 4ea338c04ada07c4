#include <tessera/effects/effects.h>

namespace tessera {

// Each is defined in its effect's folder.
void add_green_cube(Registry& registry);
void add_frosted_glass(Registry& registry);
void add_raindrops(Registry& registry);
void add_fog_of_war(Registry& registry);
void add_fur(Registry& registry);

Registry built_in_registry() {
    Registry registry;
    for (const auto add : {add_green_cube, add_frosted_glass, add_raindrops, add_fog_of_war, add_fur}) add(registry);
    return registry;
}

}  // namespace tessera
