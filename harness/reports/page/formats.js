"use strict";
// The cases that are about one format of one image type, as a grid.

const imageTypes = ["image1d", "image1d_buffer", "image1d_array", "image2d", "image2d_array", "image3d"];

function showFormats(rows, view) {
    // Most formats are absent from any one device.
    const isTried = (row) => worstOf[row] > kinds.indexOf("skip");
    const tried = rows.filter((row) => isTried(row) && imageOf(row));
    byId("formats").replaceChildren();
    if (tried.length === 0) return;
    byId("formats").append(heading("Formats by image type"),
        folded([counted(new Set(tried.map((row) => imageOf(row)[2])).size, "format")],
            (node) => fillGrid(node, tried, (row) => imageOf(row)[2], (row) => imageOf(row)[1], imageTypes,
                (format, image) => ({ ...view, format, image })), true));
}
