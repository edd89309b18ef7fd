// What an image's pixels hold, and how a kernel samples them.
#pragma once

#include <rill/core/context.hpp>

namespace rill {

/// The channels of a pixel and their type.
class image_format {
public:
    /// @name Channel orders
    /// @{
    static constexpr cl_channel_order r = CL_R;
    static constexpr cl_channel_order a = CL_A;
    static constexpr cl_channel_order intensity = CL_INTENSITY;
    static constexpr cl_channel_order luminance = CL_LUMINANCE;
    static constexpr cl_channel_order rg = CL_RG;
    static constexpr cl_channel_order ra = CL_RA;
    static constexpr cl_channel_order rgb = CL_RGB;
    static constexpr cl_channel_order rgba = CL_RGBA;
    static constexpr cl_channel_order argb = CL_ARGB;
    static constexpr cl_channel_order bgra = CL_BGRA;
    /// @}

    /// @name Channel types
    /// @{
    static constexpr cl_channel_type snorm_int8 = CL_SNORM_INT8;
    static constexpr cl_channel_type snorm_int16 = CL_SNORM_INT16;
    static constexpr cl_channel_type unorm_int8 = CL_UNORM_INT8;
    static constexpr cl_channel_type unorm_int16 = CL_UNORM_INT16;
    static constexpr cl_channel_type unorm_short_565 = CL_UNORM_SHORT_565;
    static constexpr cl_channel_type unorm_short_555 = CL_UNORM_SHORT_555;
    static constexpr cl_channel_type unorm_int_101010 = CL_UNORM_INT_101010;
    static constexpr cl_channel_type signed_int8 = CL_SIGNED_INT8;
    static constexpr cl_channel_type signed_int16 = CL_SIGNED_INT16;
    static constexpr cl_channel_type signed_int32 = CL_SIGNED_INT32;
    static constexpr cl_channel_type unsigned_int8 = CL_UNSIGNED_INT8;
    static constexpr cl_channel_type unsigned_int16 = CL_UNSIGNED_INT16;
    static constexpr cl_channel_type unsigned_int32 = CL_UNSIGNED_INT32;
    static constexpr cl_channel_type float16 = CL_HALF_FLOAT;
    static constexpr cl_channel_type float32 = CL_FLOAT;
    /// @}

    /// Such as `image_format(image_format::rgba, image_format::unorm_int8)`.
    explicit constexpr image_format(cl_channel_order order, cl_channel_type type) : format_{order, type} {}

    /// From the C API's struct, or the bindings' `cl::ImageFormat`.
    constexpr image_format(const cl_image_format& raw) : format_(raw) {}

    /// @name The two parts, and the C API's struct of them
    /// @{
    constexpr cl_channel_order channel_order() const { return format_.image_channel_order; }
    constexpr cl_channel_type channel_type() const { return format_.image_channel_data_type; }
    constexpr const cl_image_format* get_format_ptr() const { return &format_; }
    /// @}

    /// Whether both parts are the same.
    friend constexpr bool operator==(const image_format& x, const image_format& y) {
        return x.channel_order() == y.channel_order() && x.channel_type() == y.channel_type();
    }

private:
    cl_image_format format_;
};

/// A kernel argument that says how coordinates become pixels.
class image_sampler : public detail::handle<cl_sampler, clRetainSampler, clReleaseSampler> {
public:
    /// @name What lies outside the image
    /// @{
    static constexpr cl_addressing_mode none = CL_ADDRESS_NONE;
    static constexpr cl_addressing_mode clamp_to_edge = CL_ADDRESS_CLAMP_TO_EDGE;
    static constexpr cl_addressing_mode clamp = CL_ADDRESS_CLAMP;
    static constexpr cl_addressing_mode repeat = CL_ADDRESS_REPEAT;
    static constexpr cl_addressing_mode mirrored_repeat = CL_ADDRESS_MIRRORED_REPEAT;
    /// @}

    /// @name What lies between pixels
    /// @{
    static constexpr cl_filter_mode nearest = CL_FILTER_NEAREST;
    static constexpr cl_filter_mode linear = CL_FILTER_LINEAR;
    /// @}

    using handle::handle;
    image_sampler() = default;

// The replacement of clCreateSampler is missing from OpenCL 1.2 drivers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    /// With `normalized`, coordinates run from 0 to 1 across the image; otherwise they count pixels.
    image_sampler(const context& owner, bool normalized, cl_addressing_mode addressing, cl_filter_mode filter)
        : handle(detail::create("clCreateSampler", clCreateSampler, owner.get(), normalized, addressing, filter),
                 false) {}
#pragma GCC diagnostic pop

    /// The answer of `clGetSamplerInfo`.
    template <detail::info_answer T>
    T get_info(cl_sampler_info name) const {
        return detail::info<T>("clGetSamplerInfo", clGetSamplerInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// The context that it was made in.
    context get_context() const { return context(get_info<cl_context>(CL_SAMPLER_CONTEXT)); }
};

} // namespace rill
