// A channel's name is its layer's, a dot, and a letter: "ViewLayer.Combined.R". A part's name can stand for the
// layer's.
#include "core/codecs/exr_layers.h"

#include <algorithm>
#include <map>
#include <vector>

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <fmt/format.h>

#include <tessera/core/error.h>

#include "core/support/spelling.h"

namespace tessera {
namespace {

/// How sure it is that a layer is the finished picture, from the surest down.
enum class Claim { has_no_name, blender_composite, blender_render, usual_name, comes_first, none };

struct Candidate {
    ExrLayer layer;
    std::string name;
    Claim claim;
};

Claim claim_of(const std::string& layer_name, bool comes_first) {
    const std::string name = lower_case(layer_name);
    if (name.empty()) return Claim::has_no_name;
    if (name == "composite.combined") return Claim::blender_composite;
    if (name == "combined" || name.find(".combined") != std::string::npos) return Claim::blender_render;
    for (const char* usual : {"rgba", "rgb", "beauty", "color", "image"}) {
        if (name == usual) return Claim::usual_name;
    }
    return comes_first ? Claim::comes_first : Claim::none;
}

void add_candidates(const Imf::Header& header, int part, std::vector<Candidate>& candidates) {
    std::map<std::string, std::map<std::string, std::string>> layers;  // By layer and letter, the whole name.
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        const std::string name = channel.name();
        const size_t dot = name.rfind('.');
        layers[dot == std::string::npos ? "" : name.substr(0, dot)][lower_case(name.substr(dot + 1))] = name;
    }
    for (auto& [prefix, letters] : layers) {
        ExrLayer layer{part};
        constexpr const char* words[] = {"red", "green", "blue", "alpha"};
        for (size_t c = 0; c < 4; ++c) {
            for (const std::string& spelling : {std::string(words[c]), std::string(1, words[c][0])}) {
                if (letters.contains(spelling)) layer.channels[c] = letters[spelling];
            }
        }
        if (layer.channels[0].empty() && layer.channels[1].empty() && layer.channels[2].empty()) {
            // Y is luminance, but for a vector's, and for that of a picture whose colour lies in RY and BY.
            if (!letters.contains("y") || letters.contains("x") || letters.contains("ry")) continue;
            layer.channels[0] = letters["y"];
            layer.is_grey = true;
        }
        const std::string name = prefix.empty() && header.hasName() ? header.name() : prefix;
        candidates.push_back({layer, name, claim_of(name, part == 0 && prefix.empty())});
    }
}

std::string first_few(std::vector<std::string> names) {
    constexpr size_t most = 8;
    if (names.size() > most) {
        names.resize(most);
        names.emplace_back("...");
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

ExrLayer main_layer(const Imf::MultiPartInputFile& file) {
    std::vector<Candidate> candidates;
    std::vector<std::string> channels;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::ChannelList& list = file.header(part).channels();
        for (auto channel = list.begin(); channel != list.end(); ++channel) channels.emplace_back(channel.name());
        add_candidates(file.header(part), part, candidates);
    }
    if (channels.size() == 1) return {0, {channels[0]}, true};
    if (candidates.empty())
        throw Error("an EXR file needs R, G and B, or Y without chroma, or a single channel, but this has " +
                    first_few(channels));

    const Candidate& best = *std::ranges::min_element(candidates, {}, &Candidate::claim);
    if (best.claim != Claim::none || candidates.size() == 1) return best.layer;
    std::vector<std::string> names(candidates.size());
    std::ranges::transform(candidates, names.begin(), &Candidate::name);
    throw Error("none of the EXR file's layers is named as the finished picture, so save one alone: " +
                first_few(names));
}

}  // namespace tessera
