#include "effects/effect_support.h"

namespace tessera::test {
namespace {

TEST_CASE("the green cube wins on every pixel after the opaque pass, and changes nothing before it") {
    for (const std::string samples : {"1", "4", "8"}) {
        CAPTURE(samples);
        const auto with = [&](std::vector<std::string> changes) {
            changes.push_back("/pipeline/samples=" + samples);
            return example("green_cube", {160, 90}, changes);
        };
        const Pixels painted = render(with({})), plain = render(with({"/command_buffers=[]"}));
        CHECK(painted.differences(plain) > 500);
        CHECK(painted.differences(render(with({"/command_buffers=[]", "/objects/2/material=green"}))) == 0);
        CHECK(painted.differences(render(with({"/command_buffers=[]", R"(/features=["green_cube"])"}))) == 0);
        CHECK(plain.differences(render(with({"/command_buffers/0/event=before_forward_opaque"}))) == 0);
        CHECK(count_commands<command::Draw>(with({})) ==
              count_commands<command::Draw>(with({"/command_buffers=[]"})) + 1);
    }
}

}  // namespace
}  // namespace tessera::test
