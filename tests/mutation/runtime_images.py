"""Faults and oddities of the built-ins that read, write and query images."""

from mutation import Runtime, bend, instead

READS = ["images.read_imagef.image2d_rgba_unorm_int8.nearest_*", "images.read_imagef.image2d_rgba_float.linear_*repeat",
         "images.read_imagef.image2d_rgba_unorm_int8.linear_*repeat"]
VOLUMES = "images.read_imagef.image3d_rgba_float.linear_*repeat"
CODES = ["images.read_imagef.image2d_rgba_snorm_int8.every_code",
         "images.read_imagef.image2d_rgba_unorm_int16.every_code",
         "images.read_imagef.image2d_r_unorm_int8.no_sampler", "images.read_imagei.image2d_rgba_signed_int8.no_sampler"]
LAYERS = "images.read_imagef.image2d_array_rgba_float.no_sampler"
WRITES = ["images.write_imagef.image2d_rgba_unorm_int*", "images.write_imagef.image2d_rgba_snorm_int8",
          "images.write_imageui.image2d_rgba_unsigned_int8"]
HALVES = "images.write_imagef.image2d_rgba_half_float"
SIZES = "images.get_image_dim.image2d"


def sampling(body, image="image2d_t", coordinate="float2"):
    """The body has the image m, the sampler s, the coordinate c and the image's size n."""
    return instead(r"read_imagef(\(image, sampler, as_float4)", r"mutant\1",
                   f"float4 mutant(read_only {image} m, sampler_t s, {coordinate} c) {{"
                   f" const {coordinate} n = convert_{coordinate}(get_image_dim(m)); {body} }}")


def fetching(body, suffix="f", colour="float4"):
    """The body changes the right result r."""
    return instead(rf"read_image{suffix}(\(image, coordinates)", r"mutant\1",
                   f"{colour} mutant(read_only image2d_t m, int2 c) {{"
                   f" {colour} r = read_image{suffix}(m, c); return {body}; }}")


def writing(body, suffix="f", colour="float4"):
    """The body changes the coordinate c or the colour v."""
    return instead(rf"write_image{suffix}(\(image, )", r"mutant\1",
                   f"void mutant(write_only image2d_t m, int2 c, {colour} v) {{"
                   f" {body}; write_image{suffix}(m, c, v); }}")


def through_half(rounding):
    return writing(f"ushort4 h; vstore_half4{rounding}(v, 0, (half*)&h); v = vload_half4(0, (half*)&h)")


def weights(steps, rounding, **types):
    """A filter whose weights are multiples of 1/steps. The samplers that repeat all take normalised coordinates."""
    return sampling(f"return read_imagef(m, s, ({rounding}((c * n - 0.5f) * {steps}) / {steps} + 0.5f) / n);", **types)


def sampler(parameter, given, taken):
    return bend("clCreateSampler", when={parameter: given}, set={parameter: taken})


VOLUME = {"image": "image3d_t", "coordinate": "float4"}
FILTERS = READS[1:]

FAULTS = [
    Runtime(READS, "the border is the edge",
            sampler("addressing_mode", "CL_ADDRESS_CLAMP", "CL_ADDRESS_CLAMP_TO_EDGE")),
    Runtime(READS, "a mirrored image only repeats",
            sampler("addressing_mode", "CL_ADDRESS_MIRRORED_REPEAT", "CL_ADDRESS_REPEAT")),
    Runtime(READS, "a filter takes the nearest texel", sampler("filter_mode", "CL_FILTER_LINEAR", "CL_FILTER_NEAREST")),
    Runtime(READS, "a negative coordinate is rounded toward zero",
            sampling("return read_imagef(m, s, select(c, (float2)0.0f, c < 0.0f && c > -1e-6f));")),
    Runtime(READS, "a coordinate loses its last bit",
            sampling("return read_imagef(m, s, as_float2(as_int2(c) + 1 & ~1));")),
    Runtime(READS, "a far coordinate wraps around at 16 bits",
            sampling("return read_imagef(m, s, fmod(c, 65536.0f));")),
    Runtime(FILTERS, "a filter is off by half a texel", sampling("return read_imagef(m, s, c + 0.5f / n);")),
    Runtime(FILTERS, "a filter's weights have two bits", weights(4, "floor")),
    Runtime(VOLUMES, "the unused lane of a coordinate is not ignored",
            sampling("return read_imagef(m, s, c + (isnan(c.w) ? 0.5f : 0.0f));", **VOLUME)),
    Runtime(LAYERS, "the third layer is read from the first",
            instead(r"(read_imagef\(image, coordinates\[i\])", r"\1 & (int4)(-1, -1, 1, -1)")),
    Runtime(CODES, "the lowest signed code is below -1", fetching("select(r, (float4)(-128.0f / 127), r == -1.0f)")),
    Runtime(CODES, "one code of 16 bits is off by 4 ulp",
            fetching("as_float4(as_int4(r) + (4 & (convert_int4_rte(r * 65535.0f) == 40001)))")),
    Runtime(CODES, "a missing alpha is 0", fetching("r.y == 0 && r.z == 0 && r.w == 1 ? (float4)(r.xyz, 0.0f) : r")),
    Runtime(CODES, "a signed byte is not extended", fetching("r & 255", "i", "int4")),
    Runtime(WRITES, "a write truncates", writing("v -= 0.499f / 255")),
    Runtime(WRITES, "one step of 16 bits is rounded the wrong way",
            writing("v = select(v, (float4)(40000.0f / 65535), floor(v * 65535.0f) == 40000.0f)")),
    Runtime(WRITES, "a NaN is written as 1", writing("v = select(v, (float4)1.0f, isnan(v))")),
    Runtime(WRITES, "an infinity is written as 0", writing("v = select(v, (float4)0.0f, isinf(v))")),
    Runtime(WRITES, "an integer wraps around", writing("v &= 255", "ui", "uint4")),
    Runtime(WRITES, "a write to the last column spills into the one before",
            writing("if (c.x > 0 && c.x == get_image_width(m) - 1) write_imagef(m, c - (int2)(1, 0), v)")),
    Runtime(WRITES, "a row past 4095 is written 4096 rows earlier", writing("c.y &= 4095")),
    Runtime(HALVES, "a half is rounded up", through_half("_rtp")),
    Runtime(SIZES, "width and height are exchanged", instead(r"get_image_dim\(image0\)", r"\0.yx")),
]

ODDITIES = [
    Runtime(FILTERS, "a filter's weights are rounded to 8 bits", weights(256, "rint")),
    Runtime(FILTERS, "a filter's weights are cut off at 8 bits", weights(256, "floor")),
    Runtime(VOLUMES, "the weights of a 3D filter are cut off at 8 bits", weights(256, "floor", **VOLUME)),
    Runtime(HALVES, "a half is rounded toward zero", through_half("_rtz")),
    Runtime(HALVES, "a half is rounded to the nearest", through_half("_rte")),
    Runtime(HALVES, "a subnormal half is flushed", writing("v = select(v, v * 0.0f, fabs(v) < 0x1.ffcp-15f)")),
    Runtime(WRITES, "a value below -1 is clamped before it is scaled",
            writing("v = select(v, (float4)-1.0f, v < -1.0f)")),
]
