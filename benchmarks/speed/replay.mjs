// replay.mjs URL ROWS: adding products with @puppeteer/replay, in steps as Chrome's Recorder writes them.
import { readFileSync } from "node:fs";
import { createRunner, PuppeteerRunnerExtension } from "@puppeteer/replay";
import puppeteer from "puppeteer";

const [url, sheet] = process.argv.slice(2);
const CATEGORY_IDS = { Kitchen: "1", Garden: "2", Office: "3" };
const loads = [{ type: "navigation" }];
const click = (selector, assertedEvents) => ({
  type: "click",
  selectors: [[selector]],
  offsetX: 5,
  offsetY: 5,
  assertedEvents,
});
const change = (selector, value) => ({ type: "change", selectors: [[selector]], value });
const start = { type: "navigate", url: `${url}/admin/`, assertedEvents: loads };

const steps = [
  start,
  change("aria/Username:", process.env.APP_USER),
  change("aria/Password:", process.env.APP_PASSWORD),
  click("aria/Log in", loads),
];
const rows = readFileSync(sheet, "utf8").trim().split(/\r?\n/).slice(1);
for (const [number, row] of rows.entries()) {
  const [name, category, price] = row.split(",");
  steps.push(
    ...(number ? [start] : []),
    click('aria/Products[role="link"]', loads),
    click("aria/ADD PRODUCT", loads),
    click("aria/Name:"),
    change("aria/Name:", name),
    change("aria/Category:", CATEGORY_IDS[category]),
    click("aria/Price:"),
    change("aria/Price:", price),
    click("input[name=_save]", loads),
  );
}

const browser = await puppeteer.launch({
  executablePath: process.env.BROWSER_PATH,
  headless: "shell",
  args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  defaultViewport: { width: 1280, height: 720 },
});
try {
  const extension = new PuppeteerRunnerExtension(browser, await browser.newPage());
  await (await createRunner({ title: "Add products", steps }, extension)).run();
} finally {
  await browser.close();
}
