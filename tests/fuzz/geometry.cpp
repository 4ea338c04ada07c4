// Clipping, set-up and coverage: whatever the vertices are, neither the tile size nor the shading path changes a bit.
#include "fuzz/choices.h"
#include "support/stored_bytes.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    using namespace tessera;
    fuzz::Choices choose(data, size);
    ImageDesc desc{Format::rgba32f, choose.between(1, 70), choose.between(1, 40)};
    if (choose.rarely()) desc.samples = 1 << choose.between(1, 3);
    const auto color = std::make_shared<Image>(desc);
    desc.format = Format::d32f_s8;
    const auto depth = std::make_shared<Image>(desc);

    CommandList list;
    list.record(command::SetTargets{{{{list.add(color)}}}, {list.add(depth)}});
    list.record(command::Clear{Vec4f(), 1.0f, 0});
    for (int draw = 0; draw < 3 && choose.left(); ++draw) {
        if (choose.rarely()) list.record(command::SetViewport{choose.rect()});
        if (choose.rarely()) list.record(command::SetScissor{choose.rect()});
        const auto mesh = std::make_shared<const Mesh>(choose.mesh(18));
        list.record(command::Draw{list.add(fuzz::built_in("passthrough")),
                                  list.add(choose.state()),
                                  list.add(mesh),
                                  mesh->data().topology,
                                  {mesh->element_count()}});
    }
    try {
        validate(list);
    } catch (const Error&) {
        return 0;
    }
    const auto drawn_with = [&](const DeviceOptions& options) {
        Device(options).run(list);
        return std::pair{test::bytes_of(*color), test::bytes_of(*depth)};
    };
    if (drawn_with({.tile_size = 32}) != drawn_with({.tile_size = 128, .visibility_first = false})) std::abort();
    return 0;
}
