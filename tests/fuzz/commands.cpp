// Command validation: any list either is refused with an Error, or runs within its resources.
#include "fuzz/choices.h"
#include "fuzz/small_work.h"

namespace tessera::fuzz {
namespace {

class ListWriter {
public:
    explicit ListWriter(Choices& choose) : choose_(choose) {
        for (std::shared_ptr<Image>& image : images_) {
            ImageDesc desc = choose.image(choose.rarely() ? choose.up_to(ImageKind::volume) : ImageKind::flat);
            if (choose.flag()) desc = {desc.format, 24, 10, ImageKind::flat, 1, 1, choose.rarely() ? 4 : 1};
            list.add(image = std::make_shared<Image>(desc));
        }
        list.add(std::make_shared<Buffer>(std::vector{choose.integer(9), choose.integer(2), choose.integer(2),
                                                      choose.integer(2), choose.integer(2), choose.integer(2)}));
        list.add(std::make_shared<Buffer>(static_cast<size_t>(choose.between(0, 70))));
        list.add(std::make_shared<const Mesh>(choose.mesh(6)));
        list.add(std::make_shared<const Mesh>(MeshData{std::vector<Vec2f>{{-1, 1}, {-1, -3}, {3, 1}}}));
        list.add(RenderState());
        list.add(choose.state());
        for (int i = 0; i < 16 && choose.left(); ++i) list.record(next());
    }

    CommandList list;

private:
    static constexpr int image_count = 4;

    uint32_t count(int usual) { return static_cast<uint32_t>(choose_.integer(usual)); }
    Subresource part() {
        return choose_.rarely() ? Subresource{choose_.integer(3), choose_.integer(6)} : Subresource();
    }
    Attachment attachment() { return {{count(image_count - 1)}, part()}; }
    Attachment maybe_attachment() { return choose_.flag() ? attachment() : Attachment(); }

    Handle<Constants> constants() {
        if (choose_.rarely()) return {count(2)};
        const auto program = built_in(choose_.rarely() ? "passthrough_cube" : "passthrough");
        if (choose_.flag()) return list.add(program);
        TextureBinding texture{
            .image = images_[choose_.between(0, image_count - 1)], .sampler = choose_.sampler(), .first = part()};
        if (choose_.rarely())
            texture.level_count = choose_.integer(2), texture.sampler.anisotropy = choose_.integer(17);
        return list.add(program, {{"main_tex", texture}});
    }

    command::Draw draw() {
        command::Draw draw{constants(), {count(1)}, {count(1)}, choose_.up_to(Topology::points), {count(6), count(2)}};
        if (choose_.rarely()) draw.range = {count(6), count(2), count(3), choose_.integer(3), count(3)};
        if (choose_.rarely())
            draw.indirect = {count(1)}, draw.indirect_offset = static_cast<size_t>(choose_.integer(4));
        return draw;
    }

    Command next() {
        switch (choose_.between(0, 13)) {
            case 0: return command::SetTargets{{attachment(), maybe_attachment()}, maybe_attachment()};
            case 1: return command::SetTargets{{}, maybe_attachment()};
            case 2: return command::SetViewport{choose_.rect()};
            case 3: return command::SetScissor{choose_.rect()};
            case 4: return choose_.flag() ? command::Clear{choose_.vector()} : command::Clear{{}, choose_.number(), 1};
            case 5: return command::Dispatch{constants(), {choose_.integer(2), choose_.integer(2), choose_.integer(2)}};
            case 6:
                return command::Copy{
                    attachment(), attachment(), choose_.rect(), {choose_.integer(9), choose_.integer(9)}};
            case 7: return command::Resolve{attachment(), attachment()};
            case 8: return command::GenerateMips{attachment().image};
            case 9: return command::CopyBuffer{{count(1)}, {count(1)}, static_cast<size_t>(choose_.integer(40))};
            case 10: return command::BeginSample{choose_.rarely() ? Handle<std::string>{count(1)} : list.add_name("a")};
            case 11: return command::EndSample{};
            default: return draw();
        }
    }

    Choices& choose_;
    std::array<std::shared_ptr<Image>, image_count> images_;
};

}  // namespace
}  // namespace tessera::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    using namespace tessera;
    static Device device;
    fuzz::Choices choose(data, size);
    try {
        const fuzz::ListWriter writer(choose);
        validate(writer.list);
        if (fuzz::is_small_work(writer.list)) device.run(writer.list);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
