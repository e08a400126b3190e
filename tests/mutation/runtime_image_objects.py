"""Faults in the host's functions for images and samplers."""

from mutation import Runtime, bend


def cases(*patterns):
    return [f"image_objects.{each}" for each in patterns]


def of_type(parameter, *types):
    return {f"{parameter}.CL_MEM_TYPE": [f"CL_MEM_OBJECT_IMAGE{each}" for each in types]}


TEXELS = cases("clEnqueueReadImage.image1d_buffer.edges", "clEnqueueReadImage.image2d.largest_extents",
               "clEnqueueWriteImage.image3d.host_pitches", "clEnqueueFillImage.image2d.each_format",
               "clEnqueueFillImage.image2d_read_only.*", "clEnqueueCopyImage.image2d.to_image2d_array",
               "clEnqueueCopyImageToBuffer.image2d.buffer_offsets", "clEnqueueCopyBufferToImage.image3d.edges",
               "clCreateImage.image3d.host_pitches", "clEnqueueFillImage.image2d.saturates_signed_int8")
MAPS = cases(*(f"clEnqueueMapImage.{kind}.{situation}" for kind in ("image2d", "image3d")
               for situation in ("edges", "mixed_shapes_*", "returned_pitches", "adjacent_writes")))
ORDER = cases(*(f"clEnqueue{command}.image2d.{situation}" for command in ("FillImage", "CopyImage", "MapImage")
                for situation in ("waits_for_its_list", "described_by_its_event", "holds_back_later_commands")))
ANSWERS = cases("clEnqueueCopyImage.CL_IMAGE_FORMAT_MISMATCH.*",
                "clEnqueueWriteImage.CL_INVALID_VALUE.past_end_of_image3d", "clGetImageInfo.*.every_image",
                "clGetMemObjectInfo.*.every_image", "clCreateSampler.sampler.*", "clReleaseMemObject.image2d.no_leak",
                "clGetSupportedImageFormats.image3d.required_for_reading")

FAULTS = [
    Runtime(TEXELS, "a read of a 1D image buffer ignores its origin",
            bend("clEnqueueReadImage", when=of_type("image", "1D_BUFFER"), set={"origin[0]": 0})),
    Runtime(TEXELS, "the row of an origin is cut to 12 bits",
            bend("clEnqueueReadImage", when=of_type("image", "2D"), clear={"origin[1]": 0xfffff000})),
    Runtime(TEXELS, "a write ignores its slice pitch where the row pitch is 0",
            bend("clEnqueueWriteImage", when={"input_row_pitch": 0}, set={"input_slice_pitch": 0})),
    Runtime(TEXELS, "a fill of texels of 8 bytes loses its last column",
            bend("clEnqueueFillImage", when={"image.CL_IMAGE_ELEMENT_SIZE": 8}, subtract={"region[0]": 1})),
    Runtime(TEXELS, "a fill does not copy its colour", bend("clEnqueueFillImage", "read-late", argument="fill_color")),
    Runtime(TEXELS, "a fill obeys CL_MEM_READ_ONLY",
            bend("clEnqueueFillImage", "nothing", when={"image.CL_MEM_FLAGS": {"has": "CL_MEM_READ_ONLY"}})),
    Runtime(TEXELS, "a fill of a row's single texel drops the high bytes of its red",
            bend("clEnqueueFillImage", when={"image.CL_IMAGE_HEIGHT": 1},
                 set={f"fill_color[{byte}]": 0 for byte in (1, 2, 3)})),
    Runtime(TEXELS, "a copy from a 2D image goes to an array's first layer",
            bend("clEnqueueCopyImage", when=of_type("src_image", "2D"), set={"dst_origin[2]": 0})),
    Runtime(TEXELS, "the offset of a copy to a buffer is rounded down to a word",
            bend("clEnqueueCopyImageToBuffer", clear={"dst_offset": 3})),
    Runtime(TEXELS, "a copy that is as wide and high as its image starts at the first slice",
            bend("clEnqueueCopyBufferToImage", set={"dst_origin[2]": 0},
                 when={"region[0]": "dst_image.CL_IMAGE_WIDTH", "region[1]": "dst_image.CL_IMAGE_HEIGHT"})),
    Runtime(TEXELS, "a new image ignores the slice pitch of its host memory",
            bend("clCreateImage", set={"image_desc[6]": 0})),
    Runtime(MAPS, "a map for writing starts at the first slice",
            bend("clEnqueueMapImage", when={"map_flags": "CL_MAP_WRITE"}, set={"origin[2]": 0})),
    Runtime(MAPS, "a map of a 2D image has a slice pitch",
            bend("clEnqueueMapImage", moment="after", when=of_type("image", "2D"), set={"image_slice_pitch[0]": 4096})),
    Runtime(ORDER, "a fill forgets the last event of its list",
            bend("clEnqueueFillImage", "drop-last-wait", when={"num_events_in_wait_list": {"above": 1}})),
    Runtime(ORDER, "the event of a map of an image has the type of a map of a buffer",
            bend("clGetEventInfo", set={"answer": "CL_COMMAND_MAP_BUFFER"},
                 when={"param_name": "CL_EVENT_COMMAND_TYPE", "answer": "CL_COMMAND_MAP_IMAGE"})),
    Runtime(ANSWERS, "images whose texels have one size count as having one format",
            bend("clEnqueueCopyImage", "error", code="CL_SUCCESS",
                 when={"code": "CL_IMAGE_FORMAT_MISMATCH",
                       "src_image.CL_IMAGE_ELEMENT_SIZE": "dst_image.CL_IMAGE_ELEMENT_SIZE"})),
    Runtime(ANSWERS, "a write may reach past the last slice",
            bend("clEnqueueWriteImage", "error", code="CL_SUCCESS",
                 when={"code": "CL_INVALID_VALUE", "region[2]": {"above": 2}})),
    Runtime(ANSWERS, "a 1D image has a height of 1",
            bend("clGetImageInfo", when={"param_name": "CL_IMAGE_HEIGHT", "answer": 0}, set={"answer": 1})),
    Runtime(ANSWERS, "a mirrored sampler only repeats",
            bend("clCreateSampler", when={"addressing_mode": "CL_ADDRESS_MIRRORED_REPEAT"},
                 set={"addressing_mode": "CL_ADDRESS_REPEAT"})),
    Runtime(ANSWERS, "a 3D image has only a few formats",
            bend("clGetSupportedImageFormats", moment="after", set={"num_image_formats[0]": 5},
                 when={"image_type": "CL_MEM_OBJECT_IMAGE3D"})),
    Runtime(ANSWERS, "an image is never freed", bend("clReleaseMemObject", "nothing", when=of_type("memobj", "2D"))),
]

ODDITIES = [
    # This needs a driver that takes a pitch without host memory, as PoCL does.
    Runtime(MAPS, "the driver pads the rows of its images, and maps show that",
            bend("clCreateImage", when={"host_ptr": 0, "image_desc[1]": {"below": 64}}, set={"image_desc[5]": 1280})),
    Runtime(ORDER, "nothing starts before a flush", bend("clEnqueue.*", "hold")),
    Runtime(ANSWERS, "an image takes more room than its texels",
            bend("clGetMemObjectInfo", when={"param_name": "CL_MEM_SIZE"}, add={"answer": 4096})),
]
