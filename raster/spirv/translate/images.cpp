// Sampling, fetching, writing and measuring images. An image is a word that holds its property's number, so it can be
// passed around and chosen from an array like any other value.
#include "raster/spirv/translate/memory.h"
#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {
namespace {

using Arguments = std::vector<Builder::Argument>;

/// The handles that a word may hold, but for 0, which stands for none.
void add_possible_handles(Word word, std::set<uint32_t>& handles) {
    Builder& builder = *word.builder;
    for (std::vector<Word> waiting{word}; !waiting.empty();) {
        const Word next = waiting.back();
        waiting.pop_back();
        builder.spend(1);
        const Op op = builder[next].op;
        if (op == Op::constant) {
            if (!next.is_constant(0)) handles.insert(*next.constant());
        } else if (op == Op::select) {
            waiting.insert(waiting.end(), {builder.operand(next, 1), builder.operand(next, 2)});
        } else if (op == Op::bit_and || op == Op::bit_and_not) {
            // This was a choice between a handle and none. The builder puts a constant second.
            waiting.push_back(builder.operand(next, op == Op::bit_and && builder.operand(next, 1).constant() ? 1 : 0));
        } else {
            throw Error("an image or a sampler must be one of the uniforms");
        }
    }
}

/// An instruction's optional operands.
struct ImageOperands {
    Words bias, level, along_x, along_y, offset, four_offsets, sample;

    ImageOperands(Translation& t, const Instruction& in, size_t first) {
        const uint32_t given = first < in.size() ? in[first++] : 0;
        const auto take = [&](uint32_t kinds, Words& words) {
            if ((given & kinds) != 0) words = t.words(in[first++]);
        };
        take(spv::ImageOperandsBiasMask, bias);
        take(spv::ImageOperandsLodMask, level);
        take(spv::ImageOperandsGradMask, along_x);
        take(spv::ImageOperandsGradMask, along_y);
        take(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask, offset);
        take(spv::ImageOperandsConstOffsetsMask, four_offsets);
        take(spv::ImageOperandsSampleMask, sample);
    }
};

class ImageUse {
public:
    /// `handles` are an image's words, or a sampled image's.
    ImageUse(Translation& t, const Type& type, Words handles)
        : t_(t),
          builder_(t.builder),
          image_(type.kind == Type::Kind::sampled_image ? *type.element : type),
          handles_(std::move(handles)) {
        if (image_.kind != Type::Kind::image) throw Error("an operand must be an image");
        const bool is_cube = image_.dimension == spv::DimCube, is_volume = image_.dimension == spv::Dim3D;
        axes_ = is_cube || is_volume ? 3 : image_.dimension == spv::Dim1D || is_buffer() ? 1 : 2;
        call_.shape = is_cube             ? (image_.is_arrayed ? Call::Shape::cubes : Call::Shape::cube)
                      : is_volume         ? Call::Shape::volume
                      : image_.is_arrayed ? Call::Shape::layered
                                          : Call::Shape::flat;
        call_.is_integer = image_.number != NumberType::real;
        // Every API has a cube's faces the same way up.
        call_.counts_rows_upwards = t.counts_upwards() && !is_cube && axes_ > 1;
    }

    Words sample(const Instruction& in, bool compares, bool projects) {
        const ImageOperands more(t_, in, compares ? 3 : 2);
        Words at = t_.words(in[1]);
        std::optional<Word> reference = compares ? std::optional(t_.word(in[2])) : std::nullopt;
        if (projects) {
            const Word divisor = part_of(at, axes_, 1)[0];
            at = each([&](Word x) { return x / divisor; }, at);
            if (reference) reference = *reference / divisor;
        }
        Arguments arguments = placed_at(at, more.offset, reference);
        if (!more.along_x.empty()) {
            call_.level = Call::Level::by_gradients;
            add(arguments, exchange::gradients,
                joined(padded(in_fractions(more.along_x), 3), padded(in_fractions(more.along_y), 3)));
        } else if (more.level.empty() && t_.has_derivatives) {
            call_.level = more.bias.empty() ? Call::Level::implicit : Call::Level::biased;
            add(arguments, exchange::level, padded(more.bias, more.bias.empty() ? 0 : 1));
        } else {
            add(arguments, exchange::level, padded(more.level, 1));
        }
        return run(Call::Kind::sample, arguments, compares ? 1 : 4);
    }

    Words gather(const Instruction& in, bool compares) {
        const ImageOperands more(t_, in, 3);
        const std::optional<Word> reference = compares ? std::optional(t_.word(in[2])) : std::nullopt;
        call_.component = compares ? 0 : t_.constant(in[2]) & 3;
        if (more.four_offsets.empty())
            return run(Call::Kind::gather, placed_at(t_.words(in[1]), more.offset, reference), 4);
        Words texels;
        for (size_t i = 0; i < 4; ++i)
            texels.push_back(run(Call::Kind::gather,
                                 placed_at(t_.words(in[1]), part_of(more.four_offsets, 2 * i, 2), reference), 4)[3]);
        return texels;
    }

    Words level_of_detail(const Instruction& in) {
        if (!t_.has_derivatives) throw Error("only a fragment stage has a level of detail");
        return run(Call::Kind::level_of_detail, placed_at(padded(t_.words(in[1]), axes_ + 1), {}, std::nullopt), 2);
    }

    Words fetch(const Instruction& in) {
        const ImageOperands more(t_, in, 2);
        Words at = t_.words(in[1]);
        if (is_buffer()) return fetch_from_buffer(at.at(0));
        const Words offset = image_.dimension == spv::DimSubpassData ? pixel_of_fragment(t_) : more.offset;
        at = each([](Word x, Word more_x) { return plus(x, more_x); }, at, padded(offset, at.size()));
        Arguments arguments = texel_at(at);
        add(arguments, exchange::level, padded(image_.is_multisampled ? more.sample : more.level, 1));
        return run(Call::Kind::fetch, arguments, 4);
    }

    void write(const Instruction& in) {
        Words value = padded(t_.words(in[2]), 4);
        if (!call_.is_integer) value = each([&](Word number) { return builder_.stable_bits(number); }, value);
        if (is_buffer()) return write_to_buffer(t_.word(in[1]), value);
        Arguments arguments = texel_at(t_.words(in[1]));
        add(arguments, exchange::value, value);
        run(Call::Kind::write, arguments, 0);
    }

    Word atomic(const Words& at, Atomic atomic, Arguments arguments) {
        call_.atomic = atomic;
        if (is_buffer()) {
            arguments.push_back({exchange::coordinates, buffer_address(at.at(0))});
        } else {
            for (const Builder::Argument& coordinate : texel_at(at)) arguments.push_back(coordinate);
        }
        return run(is_buffer() ? Call::Kind::memory_atomic : Call::Kind::image_atomic, arguments, 1)[0];
    }

    /// The width, height and layers of a level, and then the count of levels or samples.
    Words measure(Word level) { return run(Call::Kind::size, {{exchange::level, level}}, 4); }

    Words size(Word level) {
        if (is_buffer())
            return {apply(Function::uint_divide, run(Call::Kind::memory_size, {}, 1)[0],
                          builder_.bits(4 * buffer_channels()))};
        const Words all = measure(level);
        const Words sides = part_of(all, 0, image_.dimension == spv::DimCube ? 2 : axes_);
        return image_.is_arrayed ? joined(sides, {all[2]}) : sides;
    }

private:
    bool is_buffer() const { return image_.dimension == spv::DimBuffer; }

    Words padded(Words words, size_t count) {
        words.resize(count, builder_.bits(0));
        return words;
    }

    static void add(Arguments& arguments, uint32_t first, const Words& words) {
        for (const Word word : words) arguments.push_back({first++, word});
    }

    /// A rectangle texture's coordinates count texels.
    Words in_fractions(Words at) {
        if (image_.dimension != spv::DimRect) return at;
        return each([](Word x, Word side) { return x / to_float(side); }, part_of(at, 0, 2), size(builder_.bits(0)));
    }

    /// A row of texels is an image one high.
    Words with_row(Words at, Word row) const {
        if (axes_ == 1) at.insert(at.begin() + 1, row);
        return at;
    }

    Arguments placed_at(const Words& at, const Words& offset, std::optional<Word> reference) {
        Arguments arguments;
        const Words place = in_fractions(part_of(at, 0, axes_ + (image_.is_arrayed ? 1 : 0)));
        add(arguments, exchange::coordinates, with_row(place, builder_.number(0.5f)));
        call_.has_offset = !offset.empty();
        call_.compares = reference.has_value();
        if (call_.has_offset) add(arguments, exchange::offset, padded(offset, 3));
        if (call_.compares) add(arguments, exchange::reference, {*reference});
        return arguments;
    }

    Arguments texel_at(const Words& at) {
        Arguments arguments;
        const Words place = part_of(at, 0, std::min<size_t>(axes_ + (image_.is_arrayed ? 1 : 0), 3));
        add(arguments, exchange::coordinates, padded(with_row(place, builder_.bits(0)), 3));
        return arguments;
    }

    /// Calls `use(region, lanes)` for each image and sampler that the handles may stand for, and chooses its results.
    template <class Use>
    Words for_each_choice(uint32_t results, Use use) {
        std::set<uint32_t> images, samplers;
        add_possible_handles(handles_.at(0), images);
        const Word sampler_handle = padded(handles_, 2)[1];
        add_possible_handles(sampler_handle, samplers);
        if (samplers.empty()) samplers = {0};
        Words chosen = padded({}, results);
        for (const uint32_t image : images) {
            for (const uint32_t sampler : samplers) {
                const uint16_t region = t_.uniforms.region_of(image, sampler, property_type_of(image_));
                const Word is_this = same_bits(handles_[0], image) & same_bits(sampler_handle, sampler);
                if (is_this.constant()) return use(region, is_this);
                const Word lanes = t_.mask & is_this;
                builder_.begin_skip(lanes);
                const Words found = use(region, lanes);
                builder_.end_skip();
                chosen = each([&](Word here, Word otherwise) { return select(lanes, here, otherwise); }, found, chosen);
            }
        }
        return chosen;
    }

    Words run(Call::Kind kind, const Arguments& arguments, uint32_t results) {
        return for_each_choice(results, [&](uint16_t region, Word lanes) {
            Call call = call_;
            call.kind = kind;
            call.region = region;
            const bool is_sampled =
                kind == Call::Kind::sample || kind == Call::Kind::gather || kind == Call::Kind::level_of_detail;
            if (call.writes() ? !image_.is_storage : is_sampled && (image_.is_storage || is_buffer()))
                throw Error("this kind of image cannot be used so");
            Arguments all = arguments;
            if (call.writes()) all.push_back({exchange::lanes, t_.writing_lanes() & lanes});
            return builder_.call(call, all, results);
        });
    }

    /// The texels of a buffer are 32-bit numbers: as many as the shader's format has, and otherwise four.
    uint32_t buffer_channels() const {
        const auto is = [&](auto... formats) { return ((image_.format == formats) || ...); };
        if (is(spv::ImageFormatR32f, spv::ImageFormatR32i, spv::ImageFormatR32ui)) return 1;
        if (is(spv::ImageFormatRg32f, spv::ImageFormatRg32i, spv::ImageFormatRg32ui)) return 2;
        if (is(spv::ImageFormatUnknown, spv::ImageFormatRgba32f, spv::ImageFormatRgba32i, spv::ImageFormatRgba32ui))
            return 4;
        throw Error("it needs a texel buffer of numbers under 32 bits, which Tessera does not support");
    }

    Word buffer_address(Word texel) {
        return select(less_unsigned(texel, 1U << 26), times(texel, 4 * buffer_channels()), all_bits);
    }

    Words fetch_from_buffer(Word texel) {
        return for_each_choice(4, [&](uint16_t region, Word /*lanes*/) {
            Words color = joined(padded({}, 3), {call_.is_integer ? builder_.bits(1) : builder_.number(1)});
            for (uint32_t c = 0; c < buffer_channels(); ++c)
                color[c] = builder_.load(region, buffer_address(texel), 4 * c, !image_.is_storage);
            return color;
        });
    }

    void write_to_buffer(Word texel, const Words& value) {
        if (!image_.is_storage) throw Error("this kind of image cannot be written");
        for_each_choice(0, [&](uint16_t region, Word lanes) {
            for (uint32_t c = 0; c < buffer_channels(); ++c)
                builder_.store(region, buffer_address(texel), 4 * c, value[c], t_.writing_lanes() & lanes);
            return Words();
        });
    }

    Translation& t_;
    Builder& builder_;
    const Type& image_;
    Words handles_;
    size_t axes_ = 2;  ///< Of a place within a layer, or of a direction.
    Call call_;
};

std::optional<Words> image_result(Translation& t, const Instruction& in) {
    const auto use = [&] { return ImageUse(t, *t[in[0]].type, t.words(in[0])); };
    switch (in.opcode) {
        case spv::OpSampledImage: return Words{t.word(in[0]), t.word(in[1])};
        case spv::OpImage: return part_of(t.words(in[0]), 0, 1);
        case spv::OpImageSampleImplicitLod:
        case spv::OpImageSampleExplicitLod: return use().sample(in, false, false);
        case spv::OpImageSampleDrefImplicitLod:
        case spv::OpImageSampleDrefExplicitLod: return use().sample(in, true, false);
        case spv::OpImageSampleProjImplicitLod:
        case spv::OpImageSampleProjExplicitLod: return use().sample(in, false, true);
        case spv::OpImageSampleProjDrefImplicitLod:
        case spv::OpImageSampleProjDrefExplicitLod: return use().sample(in, true, true);
        case spv::OpImageGather: return use().gather(in, false);
        case spv::OpImageDrefGather: return use().gather(in, true);
        case spv::OpImageFetch:
        case spv::OpImageRead: return part_of(use().fetch(in), 0, t.types[in.type].size());
        case spv::OpImageQueryLod: return use().level_of_detail(in);
        case spv::OpImageQuerySize: return use().size(t.builder.bits(0));
        case spv::OpImageQuerySizeLod: return use().size(t.word(in[1]));
        case spv::OpImageQueryLevels:
        case spv::OpImageQuerySamples: return Words{use().measure(t.builder.bits(0))[3]};
        default: return std::nullopt;
    }
}

}  // namespace

Word image_atomic(Translation& t, const Instruction& texel, Atomic atomic, const Arguments& arguments) {
    const Object image = t[texel[0]];
    const Words handles = load(t, image);
    return ImageUse(t, *image.pointer->layout->type, handles).atomic(t.words(texel[1]), atomic, arguments);
}

bool translate_image(Translation& t, const Instruction& in) {
    if (in.opcode == spv::OpImageWrite) {
        ImageUse(t, *t[in[0]].type, t.words(in[0])).write(in);
    } else if (in.opcode == spv::OpImageTexelPointer) {
        define_pointer(t, in, {.texel = &in});
    } else if (std::optional<Words> result = image_result(t, in)) {
        t.define(in, std::move(*result));
    } else {
        return false;
    }
    return true;
}

}  // namespace tessera::spirv
