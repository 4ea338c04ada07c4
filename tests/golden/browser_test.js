// Drives the report and the frame debugger in headless Chromium, through its debugging pipe.
//
//     node browser_test.js TESSERA [FOLDER FOR SCREENSHOTS]
"use strict";
/* eslint-env node */
const assert = require("assert");
const {spawn, spawnSync} = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");

const [program, screenshots] = process.argv.slice(2).map((name) => path.resolve(name));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tessera-browser-"));
const tessera = (...words) => spawnSync(program, words, {cwd: folder, encoding: "utf8"});

class Browser {
    constructor() {
        this.process = spawn("chromium", ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
            "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
            `--user-data-dir=${folder}/profile`, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
        {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
        this.waiting = [];
        this.faults = [];
        let unread = "";
        this.process.stdio[4].on("data", (bytes) => {
            const messages = (unread + bytes).split("\0");
            unread = messages.pop();
            for (const message of messages.map((text) => JSON.parse(text))) {
                if (message.id !== undefined) this.waiting[message.id](message.result);
                if (message.method === "Runtime.exceptionThrown") this.faults.push(JSON.stringify(message.params));
            }
        });
    }

    send(method, params = {}) {
        return new Promise((resolve) => {
            const id = this.waiting.push(resolve) - 1;
            this.process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.page})}\0`);
        });
    }

    async open(file) {
        if (!this.page) {
            const {targetId} = await this.send("Target.createTarget", {url: "about:blank"});
            this.page = (await this.send("Target.attachToTarget", {targetId, flatten: true})).sessionId;
            await this.send("Runtime.enable");
            await this.send("Emulation.setDeviceMetricsOverride", {width: 1280, height: 860, deviceScaleFactor: 1, mobile: false});
        }
        await this.send("Page.navigate", {url: `file://${folder}/${file}`});
    }

    async value(expression) {
        return (await this.send("Runtime.evaluate", {expression, returnByValue: true})).result.value;
    }

    async until(expression) {
        for (let tries = 0; tries < 400; ++tries) {
            if (await this.value(expression)) return;
            await new Promise((resolve) => setTimeout(resolve, 50));
        }
        assert.fail(`never true: ${expression}\n${this.faults}\n${await this.value("document.querySelector('output').textContent")}`);
    }

    shows(text) {
        return this.until(`document.querySelector("output").textContent.includes(${JSON.stringify(text)})`);
    }

    click(label) {
        return this.value(`[...document.querySelectorAll("button")].find((it) => it.textContent === "${label}").click()`);
    }

    async hoverMiddleOf(selector, below = 1) {
        const box = await this.value(`document.querySelector("${selector}").getBoundingClientRect().toJSON()`);
        await this.send("Input.dispatchMouseEvent", {type: "mouseMoved", x: box.x + box.width / 2 + 1, y: box.y + box.height / 2 + below});
    }

    async screenshot(name) {
        if (!screenshots) return;
        fs.writeFileSync(path.join(screenshots, name), (await this.send("Page.captureScreenshot")).data, "base64");
    }
}

async function testReport(browser) {
    // The golden has one pixel one step redder, which a scissored clear paints.
    const hostile = "<img src=x onerror=alert(1)><!--<script>'\"&";
    const scene = (red) => JSON.stringify({size: [320, 180], targets: {color: {}}, output: "color", commands: [
        {op: "set_render_target", colors: ["color"]}, {op: "clear", color: [0.2, 0.4, 0.6, 1]},
        {op: "set_scissor", rect: [201, 57, 1, 1]}, {op: "clear", color: [red / 255, 0.4, 0.6, 1]}]});
    const name = `z${hostile}</script>`, file = path.join(folder, "scenes", `${name}.json`);
    fs.mkdirSync(path.dirname(file), {recursive: true});
    fs.writeFileSync(path.join(folder, "scenes/a.json"), scene(51));
    fs.writeFileSync(file, scene(52));
    assert.equal(tessera("test", "scenes", "--golden", "golden", "--update").status, 0);
    fs.writeFileSync(file, scene(51));
    assert.equal(tessera("test", "scenes", "--golden", "golden", "--report", "report").status, 1);
    fs.renameSync(path.join(folder, "report/index.html"), path.join(folder, "alone.html"));

    await browser.open("alone.html");
    await browser.shows("at 201,57     expected 52 102 153 255     actual 51 102 153 255");
    assert.equal(await browser.value("document.querySelector('h2').textContent"), name);
    assert.equal(await browser.value("document.images.length + document.scripts.length"), 2);
    await browser.screenshot("report.png");

    const middleRed = `((it) => it.getContext("2d").getImageData(it.width / 2, it.height / 2, 1, 1).data[0])(
        document.querySelector(".close canvas"))`;
    await browser.until(`${middleRed} === 51`);
    await browser.value("((it) => { it.value = 90; it.dispatchEvent(new Event('input')); })(document.querySelector('input'))");
    await browser.until(`${middleRed} === 52`);
    await browser.click("Flicker");
    for (const red of [51, 52]) await browser.until(`${middleRed} === ${red}`);
    await browser.click("Diff");
    await browser.until(`${middleRed} === 255`);
    await browser.click("Fit");
    await browser.hoverMiddleOf(".close canvas");
    await browser.shows("at 160,90     expected 51 102 153 255");
}

async function testSharedReport(browser) {
    fs.mkdirSync(path.join(folder, "warned"));
    fs.writeFileSync(path.join(folder, "warned/s.json"), JSON.stringify({size: [8, 8], camera: {}, objects: [{material: {shader: "unlit"}}]}));
    const run = (...words) => tessera("test", "warned", "--golden", "none", "--report", "shared", ...words);
    for (const shard of ["1/3", "2/3", "3/3"]) run("--shard", shard);
    const pageShows = (text) => browser.until(`document.body?.innerText.includes(${JSON.stringify(text)})`);
    await browser.open("shared/index.html");
    for (const text of ["1 failed, 0 passed", "warning: warned/s.json", "s.png cannot be accepted", "3/3 ended at"]) await pageShows(text);
    assert.equal(await browser.value("document.querySelector('.accept')"), null);
    await browser.screenshot("shared.png");

    assert.equal(run("nowhere", "--shard", "1/2").status, 2);
    await browser.open("shared/index.html");
    for (const text of ["Error; 0 failed, 0 passed, in 1 of 2 shards", "shard 1: nowhere"]) await pageShows(text);
}

async function testInspector(browser) {
    const quad = (name, z, color) => ({name, mesh: "quad", position: [0, 0, z], material: {shader: "unlit", queue: 2000 + z, properties: {color}}});
    fs.writeFileSync(path.join(folder, "frame.json"), JSON.stringify({size: [64, 64], pipeline: {hdr: true},
        camera: {position: [0, 0, 5], orthographic_size: 1, near: 1, far: 9},
        objects: [quad("</script><b>far", 0, [4.5, 0, 0, 1]), quad("near", 2, [0, 0.25, 0, 1])]}));
    assert.equal(tessera("inspect", "frame.json", "--html", "frame.html").status, 0);
    await browser.open("frame.html");
    await browser.shows("64x64");
    await browser.hoverMiddleOf("main canvas");
    await browser.shows("at 32,32: 0 137 0 255");

    const press = (key) => browser.send("Input.dispatchKeyEvent", {type: "keyDown", key});
    await press("ArrowUp");
    await browser.shows(": 0 0.25 0 1");
    await press("ArrowUp");
    await browser.shows(": 4.5 0 0 1");
    assert.match(await browser.value("document.querySelector('[aria-selected]').textContent"), /draw <\/script><b>far with unlit/);
    assert.match(await browser.value("document.querySelector('table').innerText"), /properties.color\s+\[4.5, 0, 0, 1\]/);
    await browser.value("((it) => { it.selectedIndex = 1; it.dispatchEvent(new Event('change')); })(document.querySelector('select'))");
    await browser.shows(": 0.5 0.5 0.5 1");
    await press("ArrowDown");
    await browser.shows(": 0.25 0.25 0.25 1");
    await browser.click("Fit range");
    assert.equal(await browser.value("document.querySelector('input').value"), "0.25");

    const pixel = await browser.value("((it) => Math.min(it.clientWidth, it.clientHeight) / 64)(document.querySelector('main canvas'))");
    await browser.hoverMiddleOf("main canvas", 21 * pixel + pixel / 4);
    await browser.shows("at 32,53:");
    await press("+");
    await browser.shows("at 32,42:");

    if (!screenshots) return;
    tessera("inspect", path.join(__dirname, "../../scenes/examples/frosted_glass.json"), "--html", "glass.html");
    await browser.open("glass.html");
    await browser.shows("640x360");
    for (let i = 0; i < 4; ++i) await press("ArrowUp");
    await browser.hoverMiddleOf("main canvas");
    await new Promise((resolve) => setTimeout(resolve, 2000));
    await browser.screenshot("inspector.png");
}

async function main() {
    const browser = new Browser();
    try {
        await testReport(browser);
        await testSharedReport(browser);
        await testInspector(browser);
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
