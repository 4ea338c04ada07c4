// Tries the report and the frame debugger in headless Chromium.
//
//     node browser_test.js TESSERA [FOLDER FOR SCREENSHOTS]
"use strict";
/* eslint-env node */
const assert = require("assert");
const {spawnSync} = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const {Browser} = require("./browser.js");

const [program, screenshots] = process.argv.slice(2).map((name) => path.resolve(name));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tessera-browser-"));
const tessera = (...words) => spawnSync(program, words, {cwd: folder, encoding: "utf8", maxBuffer: Infinity});
const shell = (command) => spawnSync("sh", ["-c", command], {cwd: folder, encoding: "utf8"});

function write(name, scene) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), {recursive: true});
    fs.writeFileSync(path.join(folder, name), JSON.stringify(scene));
}

/** A target of one colour, but for one pixel. */
function speckled(color, speck, more = {}) {
    return {size: [320, 180], targets: {color: {}}, output: "color", ...more, commands: [
        {op: "set_render_target", colors: ["color"]}, {op: "clear", color},
        {op: "set_scissor", rect: [201, 57, 1, 1]}, {op: "clear", color: speck}]};
}

const withRed = (red, more) => speckled([0.2, 0.4, 0.6, 1], [red / 255, 0.4, 0.6, 1], more);
const quad = (name, z, color, more) => ({name, mesh: "quad", position: [0, 0, z], material: {shader: "unlit", queue: 2000 + z, properties: {color}}, ...more});
const camera = {position: [0, 0, 5], orthographic_size: 1, near: 1, far: 9};

async function testReport(browser) {
    const name = "z<img src=x onerror=alert(1)><!--<script>'\"&</script>";
    write("scenes/a.json", withRed(51));
    write(`scenes/${name}.json`, withRed(52));
    assert.equal(tessera("test", "scenes", "--golden", "golden", "--update").status, 0);
    write(`scenes/${name}.json`, withRed(51));
    assert.equal(tessera("test", "scenes", "--golden", "golden", "--report", "report").status, 1);
    fs.renameSync(path.join(folder, "report/index.html"), path.join(folder, "alone.html"));

    await browser.open("alone.html");
    const worst = "at 201,57     expected 52 102 153 255 of 255     actual 51 102 153 255 of 255     difference 1 of 255";
    await browser.shows(worst);
    assert.equal(await browser.value("document.querySelector('h2').textContent"), name);
    assert.equal(await browser.value("document.images.length + document.scripts.length"), 2);

    const middleRed = browser.red(".close canvas");
    await browser.until(`${middleRed} === 51`);
    await browser.set("Split", 90);
    await browser.until(`${middleRed} === 52`);
    await browser.click("Flicker");
    for (const red of [51, 52]) await browser.until(`${middleRed} === ${red}`);
    await browser.click("Diff");
    await browser.until(`${middleRed} === 255`);
    await browser.click("Fit", ".close");
    await browser.mouse(".close canvas", undefined, [0.3, 0.3]);
    await browser.shows("at 160,90     expected 51 102 153 255");
    await browser.mouse("h3");
    await browser.click("Worst pixel");
    await browser.shows(worst);

    // The command stands below its own pictures, says what it does, and can be copied.
    assert.ok((await browser.box(".command")).top >= (await browser.box(".close canvas")).bottom);
    await browser.has(".command", `makes it the golden ${name}.png`);
    await browser.value("addEventListener('copy', () => window.copied = `${getSelection()}`)");
    await browser.mouseClick(".command button");
    await browser.until("window.copied");
    assert.equal(shell(await browser.value("window.copied")).status, 0);
    assert.equal(tessera("test", "scenes", "--golden", "golden").status, 0);
}

async function testLongReport(browser) {
    const names = Array.from({length: 40}, (_, i) => `s${String(i).padStart(2, "0")}`), fails = (i) => i % 3 === 1 && i < 36;
    for (const name of names) write(`many/${name}.json`, withRed(51));
    assert.equal(tessera("test", "many", "--golden", "many_golden", "--update").status, 0);
    names.forEach((name, i) => fails(i) && write(`many/${name}.json`, withRed(100 + i)));
    write("many/s34.json", withRed(200, {test: {expect: [{pixel: [0, 0], value: [1, 1, 1, 1]}]}}));
    tessera("test", "many", "--golden", "many_golden", "--report", "many_report");

    await browser.open("many_report/index.html");
    await browser.shows("actual 101 ");
    await browser.screenshot("report.png");
    assert.ok((await browser.box(".command")).bottom <= 800);
    assert.equal(await browser.value("document.documentElement.scrollHeight"), 800);
    assert.deepEqual((await browser.texts(".list a")).slice(0, 13), [...names.filter((_, i) => fails(i)), "s00"]);
    await browser.click("Next");
    await browser.shows("actual 104 ");
    await browser.set("Outcome", "failed");
    await browser.set("Filter", "s2");
    assert.deepEqual(await browser.texts(".list a"), ["s22", "s25", "s28"]);
    await browser.press("Enter");
    await browser.press("ArrowRight");
    await browser.shows("actual 122 ");
    await browser.open(`many_report/index.html${await browser.value("location.hash")}`);
    await browser.shows("actual 122 ");

    // The wheel is the page's, and with Ctrl it zooms. The picture never shrinks below its pane, and Fit restores it.
    await browser.value("addEventListener('wheel', (event) => window.trapped = event.defaultPrevented)");
    await browser.wheel("figure canvas", 120);
    await browser.until("window.trapped === false");
    for (let i = 0; i < 8; ++i) await browser.wheel("figure canvas", 120, true);
    await browser.until(`window.trapped && ${browser.red("figure canvas", 0.1)} === 51`);
    await browser.wheel("figure canvas", -120, true);
    await browser.mouse("figure canvas", undefined, [-100, 0]);
    await browser.until(`/^at 1[01]\\d,/.test(document.querySelector("output").textContent)`);
    await browser.value("document.querySelector('fieldset > :last-child').click()");
    await browser.mouse("figure canvas", undefined, [-101, 0]);
    await browser.until(`/^at \\d\\d,/.test(document.querySelector("output").textContent)`);

    await browser.click("s34");
    await browser.has("main", "s34.png cannot be accepted");
    assert.deepEqual(await browser.texts(".command"), []);
}

async function testFloatReport(browser) {
    const light = (red) => speckled([8, 0.5, 0.5, 1], [red, 0.5, 0.5, 1], {targets: {color: {format: "rgba16f"}}, test: {targets: ["color"]}});
    const depth = (z) => ({size: [64, 64], camera: {...camera, far: 1000}, objects: [quad("a", z, [1, 1, 1, 1])], test: {targets: ["camera_depth"]}});
    write("floats/light.json", light(8));
    write("floats/depth.json", depth(0));
    assert.equal(tessera("test", "floats", "--golden", "float_golden", "--update").status, 0);
    write("floats/light.json", light(4));
    write("floats/depth.json", depth(2));
    tessera("test", "floats", "--golden", "float_golden", "--report", "float_report");

    await browser.open("float_report/index.html#scene=light");
    await browser.shows("expected 8 0.5 0.5 1     actual 4 0.5 0.5 1     difference 1020 of 255");
    await browser.has("main pre", "1020 of 255");
    await browser.until(`${browser.red("figure canvas")} === 255`);
    await browser.set("White", 16);
    await browser.until(`${browser.red("figure canvas")} === 188`);
    await browser.click("depth");
    await browser.has("h3", "camera_depth");
    await browser.until("Number(document.querySelector('[aria-label=Black]')?.value) > 0");
}

async function testSharedReport(browser) {
    write("warned/s.json", {size: [8, 8], camera: {}, objects: [{material: {shader: "unlit"}}]});
    const run = (...words) => tessera("test", "warned", "--golden", "none", "--report", "shared", ...words);
    for (const shard of ["1/3", "2/3", "3/3"]) run("--shard", shard);
    await browser.open("shared/index.html");
    for (const text of ["1 failed, 0 passed", "warning: warned/s.json", "s.png cannot be accepted", "3/3 ended at"]) await browser.has("body", text);
    assert.equal(await browser.value("document.querySelector('.command')"), null);

    assert.equal(run("nowhere", "--shard", "1/2").status, 2);
    await browser.open("shared/index.html");
    for (const text of ["Error; 0 failed, 0 passed, in 1 of 2 shards", "shard 1: nowhere"]) await browser.has("body", text);
}

async function testStepping(browser) {
    write("frame.json", {size: [64, 64], pipeline: {hdr: true}, camera,
        objects: [quad("</script><b>far", 0, [4.5, 0, 0, 1]), quad("near", 2, [0.25, 0, 0, 1]), quad("same", 3, [0.25, 0, 0, 1])]});
    assert.equal(tessera("inspect", "frame.json", "--html", "frame.html").status, 0);
    await browser.open("frame.html");
    await browser.shows("64x64");
    await browser.mouse("main canvas");
    await browser.shows("at 32,32: 137 0 0 255 of 255");
    await browser.press("ArrowUp");
    await browser.shows(": 0.25 0 0 1");
    await browser.until(`${browser.red("main canvas")} === 137`);
    for (let i = 0; i < 2; ++i) await browser.press("ArrowUp");
    await browser.shows(": 4.5 0 0 1");
    await browser.has("[aria-selected]", "draw </script><b>far with unlit");
    assert.match(await browser.value("document.querySelector('table').innerText"), /properties.color\s+\[4.5, 0, 0, 1\]/);

    // The keys go on stepping from a menu. The target stays chosen, and its range stays with it alone.
    await browser.set("Target", "target camera_depth");
    await browser.shows("at 32,32: 0.5");
    await browser.press("ArrowDown");
    await browser.shows("at 32,32: 0.25");
    await browser.click("Fit range");
    assert.equal(await browser.setting("Black"), "0.25");
    await browser.press("End");
    await browser.shows("earlier camera_depth");
    await browser.set("Target", "overdraw");
    await browser.shows("at 32,32: 4 fragments");
    await browser.set("Target", "earlier camera_target");
    await browser.shows(": 0.25 0 0 1");
    assert.equal(await browser.setting("Black"), "0");
    await browser.set("Target", "earlier camera_depth");
    await browser.shows("camera_depth");
    assert.equal(await browser.setting("Black"), "0.25");

    // A pinned pixel lists even the draw that left its value as it was.
    await browser.set("Target", "earlier camera_target");
    await browser.shows("camera_target");
    await browser.mouseClick("main canvas");
    await browser.has(".history", "Pixel 32,32");
    assert.deepEqual((await browser.texts(".history a")).map((text) => text.split(" ").slice(1, 3).join(" ")),
        ["clear camera_target", "draw </script><b>far", "draw near", "draw same"]);
    const trace = shell((await browser.texts(".history pre"))[0]);
    assert.match(trace.stdout, /draw near with unlit/);
    await browser.click("far", ".history");
    await browser.shows(": 4.5 0 0 1");

    await browser.press("+");
    await browser.until("location.hash.includes('view') && location.hash.includes('pin')");
    const place = await browser.value("location.hash");
    await browser.open(`frame.html${place}`);
    await browser.shows("at 32,32: 4.5 0 0 1");
    await browser.has(".history", "Pixel 32,32");
    await browser.until(`location.hash === ${JSON.stringify(place)}`);
}

async function testTree(browser) {
    await browser.open("frame.html");
    await browser.shows("64x64");
    const rows = () => browser.texts("[role=treeitem]"), all = await rows();
    await browser.click("Fold");
    assert.ok((await rows()).length < all.length && !(await rows()).join().includes("draw near"));
    await browser.set("Search", "NEAR");
    assert.deepEqual((await rows()).filter((text) => /^\d/.test(text)).map((text) => text.split("  ")[1]), ["draw near with unlit"]);
    await browser.press("ArrowUp");
    await browser.has("[aria-selected]", "draw near");
    await browser.set("Search", "");
    await browser.click("Unfold");
    assert.deepEqual(await rows(), all);
    await browser.press("Home");
    await browser.mouseClick("[aria-expanded] .arrow");
    assert.ok((await rows()).length < all.length);
}

async function testTargetsAndTextures(browser) {
    write("blit.json", {size: [64, 64], output: "small", targets: {large: {format: "rgba16f"}, small: {size: [16, 16]}},
        textures: {board: {generate: "checker"}},
        commands: [{op: "blit", source: "board", dest: "large"}, {op: "blit", source: "large", dest: "small"},
            {op: "blit", dest: "large", material: {shader: {fragment: {source: "void main() { gl_FragColor = vec4(sqrt(40.0 - gl_FragCoord.x)); }"}}}}]});
    assert.equal(tessera("inspect", "blit.json", "--html", "blit.html").stderr, "");
    await browser.open("blit.html");
    await browser.has("[role=alert]", "NaN or infinity first appears in large at 40,0");
    assert.ok((await browser.box("[role=alert]")).bottom < 100);
    await browser.press("Home");
    await browser.click("draw", "[role=alert]");
    await browser.shows("at 40,0: NaN");
    await browser.press("Escape");

    await browser.set("Target", "");
    await browser.press("Home");
    await browser.shows("target large");
    await browser.click("properties.", "aside");
    await browser.shows("texture ");
    await browser.set("Target", "");
    await browser.shows("target large");

    // Twelve small steps of a trackpad are one notch of a wheel. The same part of a smaller target is then in view.
    const {height} = await browser.box("main canvas"), below = [1, height * 0.26];
    for (let i = 0; i < 12; ++i) await browser.wheel("main canvas", -10);
    await browser.mouse("main canvas", undefined, below);
    await browser.shows("at 32,40:");
    await browser.press("ArrowDown");
    await browser.shows("target small, 16x16");
    await browser.shows("at 8,10:");

    await browser.setPixelRatio(2);
    await browser.open("blit.html");
    await browser.until("((it) => it && it.width === 2 * it.clientWidth)(document.querySelector('main canvas'))");
    await browser.setPixelRatio(1);
}

async function testManyDraws(browser) {
    const objects = Array.from({length: 1200}, (_, i) => quad(`q${i}`, 0, [i, 0, 0, 1], {scale: 0.1, position: [0, 0, i / 1000]}));
    objects.forEach((object, i) => object.material.queue = 1000 + i);
    write("crowd.json", {size: [64, 64], pipeline: {hdr: true}, camera, objects});
    assert.equal(tessera("inspect", "crowd.json", "--html", "crowd.html").status, 0);
    await browser.open("crowd.html");
    await browser.shows("64x64");
    await browser.mouse("main canvas");
    for (const number of [1001, 502, 503, 777]) {
        await browser.value(`[...document.querySelectorAll("[role=treeitem]")].find((it) => it.textContent.includes("q${number} ")).click()`);
        await browser.shows(`at 32,32: ${number} 0 0 1`);
    }
}

async function showInspector(browser) {
    tessera("inspect", path.join(__dirname, "../../scenes/examples/frosted_glass.json"), "--html", "glass.html");
    await browser.open("glass.html");
    await browser.shows("640x360");
    for (let i = 0; i < 2; ++i) await browser.press("ArrowUp");
    await browser.shows("camera_target");
    await browser.mouseClick("main canvas");
    await browser.has(".history", "Pixel");
    await browser.screenshot("inspector.png");
}

async function main() {
    const browser = new Browser(folder, screenshots);
    try {
        const tests = [testReport, testLongReport, testFloatReport, testSharedReport, testStepping, testTree, testTargetsAndTextures, testManyDraws];
        for (const test of [...tests, ...(screenshots ? [showInspector] : [])]) await test(browser);
        assert.deepEqual(browser.faults, []);
    } finally {
        browser.process.kill();
        await new Promise((resolve) => browser.process.on("close", resolve));
        fs.rmSync(folder, {recursive: true, force: true, maxRetries: 5});
    }
}

main().catch((error) => {
    console.error(error);
    process.exitCode = 1;
});
