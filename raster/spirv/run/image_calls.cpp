// What source shaders do with images. The usual sampling goes to the function that a functor would call.
#include "raster/spirv/run/image_calls.h"

#include <tessera/core/intrinsics.h>

#include "core/pixels/any_format.h"
#include "raster/sampling/general_sampling.h"
#include "raster/sampling/texture_sampler.h"

namespace tessera::spirv {
namespace {

/// The exchange words, by their names.
struct Exchanged {
    Vec4 coordinates;
    Float level;
    Vec3 gradients[2];
    Float reference;
    Int3 offset;
    Mask lanes;
    Vec4 value;
    Uint expected;
    Vec4 result;
};
static_assert(offsetof(Exchanged, gradients) == exchange::gradients * sizeof(Float) &&
              offsetof(Exchanged, lanes) == exchange::lanes * sizeof(Float) &&
              offsetof(Exchanged, result) == exchange::result * sizeof(Float));

template <class F>
void with_shape(Call::Shape shape, F f) {
    switch (shape) {
        case Call::Shape::flat: return f.template operator()<FlatShape<DecodedTexels, false>>();
        case Call::Shape::layered: return f.template operator()<FlatShape<DecodedTexels, true>>();
        case Call::Shape::volume: return f.template operator()<VolumeShape>();
        case Call::Shape::cube:
        case Call::Shape::cubes: break;
    }
    f.template operator()<CubeShape>();
}

class ImageCall {
public:
    ImageCall(const Call& call, const ImageView& view, Exchanged& words)
        : call_(call), image_(BoundImage::of(view)), words_(words) {}

    void run() {
        if (call_.shape == Call::Shape::cubes && !holds_cubes(image_)) {
            words_.result = {};
            return;
        }
        if (call_.compares && is_fixed_point_depth(image_.format)) words_.reference = saturate(words_.reference);
        switch (call_.kind) {
            case Call::Kind::sample: sample(); break;
            case Call::Kind::gather: return gather();
            case Call::Kind::level_of_detail: return find_level();
            case Call::Kind::fetch: fetch(); break;
            case Call::Kind::size: return measure();
            default: return write();
        }
        if (call_.is_integer != image_.holds_integers) words_.result = converted(words_.result);
    }

private:
    /// An image of floats serves a shader that wants integers by their values, and the other way round.
    Vec4 converted(const Vec4& texel) const {
        return image_.holds_integers ? values_of_integers(image_.format, texel)
                                     : integers_of_values(Format::r32i, texel);
    }

    Int cube() const { return call_.shape == Call::Shape::cubes ? nearest_cube(image_, words_.coordinates.w) : Int(0); }

    void sample() {
        Vec3 offset;
        if (call_.has_offset) offset = to_float(words_.offset);
        if (call_.counts_rows_upwards) {
            words_.coordinates.y = just_below_one - words_.coordinates.y;
            if (call_.has_offset) offset.y = -offset.y;
            for (Vec3& gradient : std::span(words_.gradients, call_.level == Call::Level::by_gradients ? 2 : 0))
                gradient.y = -gradient.y;
        }
        const auto given = [](bool is_given, const void* word) { return is_given ? word : nullptr; };
        const SampleRequest request{&words_.coordinates.x,
                                    &words_.coordinates.y,
                                    &words_.coordinates.z,
                                    given(call_.level == Call::Level::given, &words_.level),
                                    given(call_.level == Call::Level::biased, &words_.level),
                                    given(call_.level == Call::Level::by_gradients, words_.gradients),
                                    given(call_.compares, &words_.reference)};
        const bool is_usual = !call_.has_offset && call_.shape != Call::Shape::cubes &&
                              (!call_.compares || image_.levels == 1) && !image_.has_rare_wrap;
        if (is_usual)
            return (call_.compares ? image_.sample_compare_stored : image_.sample_stored)(image_, request,
                                                                                          &words_.result);
        constexpr TextureShape shapes[] = {TextureShape::flat, TextureShape::layered, TextureShape::volume,
                                           TextureShape::cube, TextureShape::cube};
        sample_generally(image_, shapes[static_cast<size_t>(call_.shape)],
                         {request, offset, cube(), call_.counts_rows_upwards}, words_.result);
    }

    /// Where a lane's uv lies in the image, in the direction that the shader counts its rows in.
    Vec2 transformed_uv() const {
        const auto upright = [&](const Vec2& uv) { return call_.counts_rows_upwards ? Vec2{uv.x, 1 - uv.y} : uv; };
        if (!image_.transforms_uv) return words_.coordinates.xy();
        const Vec2 uv = upright(words_.coordinates.xy());
        return upright(image_.u_axis * uv.x + image_.v_axis * uv.y + image_.uv_origin);
    }

    /// One channel of the four texels that bilinear filtering would read in level 0.
    void gather() {
        LevelLayout level(image_.level_table[0]);
        const SampleRequest request{
            nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, call_.compares ? &words_.reference : nullptr};
        const DecodedTexels texels(image_, request);
        const auto read_four = [&](const auto& columns, const auto& rows, auto texel_at) {
            for (int i = 0; i < 4; ++i) {
                // Counter-clockwise, from the first column of the second row.
                const Vec4 texel =
                    texel_at(i == 0 || i == 3 ? columns.first : columns.second, i < 2 ? rows.second : rows.first);
                words_.result[i] =
                    (call_.is_integer != image_.holds_integers ? converted(texel) : texel)[call_.component];
            }
        };
        if (call_.shape == Call::Shape::cube || call_.shape == Call::Shape::cubes) {
            level.offset += cube() * 6 * level.layer_stride;
            const CubeFace face(words_.coordinates.xyz());
            const Vec3 on_face = face.to_face(words_.coordinates.xyz());
            const Vec2 uv = saturate(on_face.xy() / on_face.z * 0.5f + 0.5f);
            return read_four(Taps::unwrapped(uv.x, level.width), Taps::unwrapped(uv.y, level.width),
                             [&](const Int& x, const Int& y) { return texels.at(cube_texel(face, level, x, y)); });
        }
        const Int layer = call_.shape == Call::Shape::layered
                              ? round_to_int(clamp(words_.coordinates.z, 0.0f, image_.size.z - 1))
                              : Int(image_.first_layer);
        const Vec2 uv =
            transformed_uv() + (call_.has_offset ? to_float(words_.offset.xy()) * image_.texel_size : Vec2());
        // A mirror's repeats run backwards, so each of the two taps is wrapped by itself.
        const auto taps = [&](const Float& u, int size, Wrap wrap) {
            const Float first = floor(u * size - 0.5f + 0.5f / full_weight);
            return std::pair{WrappedTexel::at((first + 0.5f) / size, size, wrap),
                             WrappedTexel::at((first + 1.5f) / size, size, wrap)};
        };
        read_four(taps(uv.x, image_.size.x, image_.sampler.wrap[0]), taps(uv.y, image_.size.y, image_.sampler.wrap[1]),
                  [&](const WrappedTexel& x, const WrappedTexel& y) {
                      const Int index = level.offset + layer * level.layer_stride +
                                        row_from_top(y.number, level.height) * level.row_stride + x.number;
                      return select(x.is_border || y.is_border, texels.border(), texels.at(index));
                  });
    }

    /// The level that sampling would read, and the level of detail before it is limited to those there are.
    void find_level() {
        with_shape(call_.shape, [&]<class Shape>() {
            const Vec3 at = Shape::has_uv ? Vec3{transformed_uv(), 0} : words_.coordinates.xyz();
            const FootprintEllipse<Shape::dimensions> ellipse{Shape::in_texels(image_, at, ddx(at)),
                                                              Shape::in_texels(image_, at, ddy(at))};
            const Float length = ellipse.length();
            const Float elongation =
                clamp(length / max(ellipse.area() / length, 1.0f), 1.0f, image_.sampler.anisotropy);
            const Float detail = level_of_detail(length / elongation);
            const Float level = clamp(adjusted_level(image_.sampler, detail), 0.0f,
                                      image_.sampler.mip == MipFilter::none ? 0 : image_.levels - 1);
            words_.result = {image_.sampler.mip == MipFilter::nearest ? ceil(level - 0.5f) : level,
                             detail + image_.sampler.level_bias, 0, 0};
        });
    }

    Int row_from_top(const Int& y, const Int& height) const { return call_.counts_rows_upwards ? height - 1 - y : y; }

    Int3 texel(const Int& height) const {
        const Vec4& given = words_.coordinates;
        return {reinterpret<Int>(given.x), row_from_top(reinterpret<Int>(given.y), height), reinterpret<Int>(given.z)};
    }

    void fetch() {
        const Int level = reinterpret<Int>(words_.level);
        const Int3 place = texel(image_.samples > 1 ? Int(image_.size.y) : max(Int(image_.size.y) >> level, 1));
        image_.fetch(image_, &place, &level, &words_.result);
    }

    /// The size of a level, and then the count of samples or, if that is 1, of levels.
    void measure() {
        const Int wanted = reinterpret<Int>(words_.level);
        const Mask exists = wanted >= 0 && wanted < image_.levels;
        const LevelLayout level = LevelLayout::of(image_, select(exists, wanted, 0));
        const Int layers = call_.shape == Call::Shape::cubes ? Int(image_.size.z / 6) : level.layers;
        const Int3 size = select(exists, Int3{level.width, level.height, layers}, 0);
        words_.result = as_float(as_uint(Int4{size, image_.samples > 1 ? image_.samples : image_.levels}));
    }

    void write() {
        const Int3 place = texel(image_.size.y);
        Vec4 value = words_.value;
        if (call_.is_integer != image_.holds_integers)
            value = image_.holds_integers ? integers_of_values(image_.format, value)
                                          : values_of_integers(Format::r32i, value);
        image_.store(image_, &place, sign_bits(words_.lanes), &value);
    }

    const Call& call_;
    const BoundImage& image_;
    Exchanged& words_;
};

}  // namespace

void run_image_call(const Call& call, const ImageView& image, void* exchanged) {
    ImageCall(call, image, *static_cast<Exchanged*>(exchanged)).run();
}

}  // namespace tessera::spirv
