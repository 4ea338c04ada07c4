// Drives headless Chromium through its debugging pipe.
"use strict";
/* eslint-env node */
const assert = require("assert");
const {spawn} = require("child_process");
const fs = require("fs");
const path = require("path");

class Browser {
    constructor(folder, screenshots) {
        this.folder = folder;
        this.screenshots = screenshots;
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
            await this.setPixelRatio(1);
        }
        // Otherwise an address that differs only after the # would not load the page again.
        await this.send("Page.navigate", {url: "about:blank"});
        await this.send("Page.navigate", {url: `file://${this.folder}/${file}`});
    }

    setPixelRatio(deviceScaleFactor) {
        return this.send("Emulation.setDeviceMetricsOverride", {width: 1280, height: 800, deviceScaleFactor, mobile: false});
    }

    async value(expression) {
        return (await this.send("Runtime.evaluate", {expression, returnByValue: true})).result.value;
    }

    async until(expression) {
        for (let tries = 0; tries < 1200; ++tries) {
            if (await this.value(expression)) return;
            await new Promise((resolve) => setTimeout(resolve, 50));
        }
        assert.fail(`never true: ${expression}\n${this.faults}\n${await this.value("document.querySelector('output').textContent")}`);
    }

    shows(text) {
        return this.until(`document.querySelector("output")?.textContent.includes(${JSON.stringify(text)})`);
    }

    has(selector, text) {
        return this.until(`document.querySelector(${JSON.stringify(selector)})?.innerText.includes(${JSON.stringify(text)})`);
    }

    /** The texts of the elements that can be seen. */
    texts(selector) {
        return this.value(`[...document.querySelectorAll(${JSON.stringify(selector)})].filter((it) => it.offsetParent).map((it) => it.textContent)`);
    }

    box(selector) {
        return this.value(`document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().toJSON()`);
    }

    /** Presses the first button or link with these words. */
    click(label, within = "body") {
        return this.value(`[...document.querySelectorAll("${within} :is(button, a)")].find((it) => it.textContent.includes(${JSON.stringify(label)})).click()`);
    }

    /** As a user does it, which leaves the focus on the control. */
    set(label, value) {
        return this.value(`((it) => {
            it.focus();
            it.value = ${JSON.stringify(value)};
            for (const name of ["input", "change"]) it.dispatchEvent(new Event(name, {bubbles: true}));
        })(document.querySelector('[aria-label="${label}"]'))`);
    }

    setting(label) {
        return this.value(`document.querySelector('[aria-label="${label}"]').value`);
    }

    press(key) {
        return this.send("Input.dispatchKeyEvent", {type: "keyDown", key});
    }

    async mouse(selector, event = {type: "mouseMoved"}, [right, down] = [1, 1]) {
        const box = await this.box(selector);
        await this.send("Input.dispatchMouseEvent", {x: box.x + box.width / 2 + right, y: box.y + box.height / 2 + down, ...event});
    }

    async mouseClick(selector, offset) {
        for (const type of ["mousePressed", "mouseReleased"]) await this.mouse(selector, {type, button: "left", clickCount: 1}, offset);
    }

    wheel(selector, deltaY, withControl = false) {
        return this.mouse(selector, {type: "mouseWheel", deltaX: 0, deltaY, modifiers: withControl ? 2 : 0});
    }

    /** An expression for the red of a canvas, at a fraction of its width and in the middle of its height. */
    red(selector, across = 0.5) {
        return `((it) => it?.getContext("2d").getImageData(it.width * ${across}, it.height / 2, 1, 1).data[0])(document.querySelector("${selector}"))`;
    }

    async screenshot(name) {
        if (!this.screenshots) return;
        fs.writeFileSync(path.join(this.screenshots, name), (await this.send("Page.captureScreenshot")).data, "base64");
    }
}

module.exports = {Browser};
