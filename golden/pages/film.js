// The frame debugger's pictures: a surface as it is after any command, and what became of one pixel.
/* global decodePixels, pixelAt */
/* exported Replay, changesAt */

/**
 * A surface is one mip level and layer of an image, or its stencil. A patch is what one command changed of it. Now and
 * then a summary holds all that changed since the last one, so that a far command is reached in few steps.
 * @typedef {{command: number, pixels: EncodedPixels}} Patch
 * @typedef {{width: number, height: number, patches: Patch[], summaries: Patch[]}} Surface
 */

class Replay {
    /** @param {Surface} surface */
    constructor(surface) {
        this.surface = surface;
        /** The pixels are as this command left them. */
        this.command = -1;
        const {width, height, patches: [{pixels: {floats, channels, kind}}]} = surface;
        /** @type {Pixels} */
        this.pixels = {width, height, floats, channels, kind, values: new Float32Array(4 * width * height)};
    }

    /** @param {number} command */
    async after(command) {
        const {patches, summaries} = this.surface;
        if (command < this.command) this.command = -1;
        // The first patch is the whole surface.
        if (this.command < 0) await this.apply(patches.slice(0, 1));
        for (const list of [summaries, patches]) await this.apply(list.filter((it) => it.command > this.command && it.command <= command));
        return this.pixels;
    }

    /** @param {Patch[]} patches */
    async apply(patches) {
        const decoded = await Promise.all(patches.map((patch) => decodePixels(patch.pixels)));
        patches.forEach(({command, pixels: {x, y, width, height}}, index) => {
            for (let row = 0; row < height; ++row) {
                const values = decoded[index].values.subarray(4 * row * width, 4 * (row + 1) * width);
                this.pixels.values.set(values, 4 * ((y + row) * this.pixels.width + x));
            }
            this.command = command;
        });
    }
}

/**
 * Each value that a pixel took, by the command that gave it. A target starts as zeros.
 * @param {Surface} surface
 * @param {number} x
 * @param {number} y
 * @returns {Promise<Map<number, number[]>>}
 */
async function changesAt(surface, x, y) {
    const changes = new Map();
    let last = `${Array(surface.patches[0].pixels.channels).fill(0)}`;
    for (const {command, pixels} of surface.patches) {
        if (x < pixels.x || y < pixels.y || x >= pixels.x + pixels.width || y >= pixels.y + pixels.height) continue;
        const value = pixelAt(await decodePixels(pixels), x - pixels.x, y - pixels.y);
        if (`${value}` !== last) changes.set(command, value);
        last = `${value}`;
    }
    return changes;
}
