// Files, links, reloads and the page that `carom run` writes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import {
  IN_CHROMIUM,
  LAPTOP,
  PAGE,
  drop,
  eventually,
  launch,
  near,
  openScene,
  press,
  readout,
  saved,
  sceneText,
  scrub,
  showsText,
  time,
  withPage,
} from "./browser";

const browser = await launch();
const folder = mkdtempSync(`${tmpdir()}/carom-`);
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const TABLE = "x;y\n0;0\n4;0\n4;3\n0;3\n";
const HOSTILE = `</script><img src=x onerror="document.title='hacked'"><!-- é`;
const SCENE = `# ${HOSTILE}
title: '${HOSTILE.replaceAll("'", "''")}'
time: 10
stiffness: hard
room: {file: tables/room.csv}
balls: [{position: [1, 1], velocity: [1, 0]}]
`;

/** The ball turns back at the table's right side. */
async function runsTheScene(page: Page): Promise<void> {
  await eventually(async () => assert.equal(await page.textContent("#title"), HOSTILE));
  await scrub(page, 0.5, 5);
  assert.equal(await readout(page, "x"), 2);
  assert.equal(await page.textContent("#notice"), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
}

test("a table, a drawing, and a scene with its table are dropped in", () =>
  withPage(browser, async (page) => {
    await drop(page, { "lesson.yaml": SCENE });
    await page.locator("#mistake").getByText("room.csv").waitFor();
    await drop(page, { "room.csv": TABLE });
    await runsTheScene(page);
    await drop(page, { "other.csv": "10 0\n12 0\n11 1\n" });
    await press(page, "Move things");
    await eventually(async () => near(await readout(page, "x"), 11, 1));
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99"><circle cx="50" cy="50" r="9"/></svg>';
    await page.setInputFiles("#chooser", {
      name: "plan.svg",
      mimeType: "image/svg+xml",
      buffer: Buffer.from(svg),
    });
    await eventually(async () => near(await readout(page, "x"), 50, 9));
  }));

test("a scene saved on Windows has its notice, and takes a slider's change", () =>
  withPage(browser, async (page) => {
    const lines = ["\uFEFF# Watch", "# it fall.", "time: 2", "balls:", "- position: [0, 0]", ""];
    await openScene(page, lines.join("\r\n"));
    assert.equal(await page.textContent("#notice"), "Watch it fall.");
    await page.getByLabel("gravity").fill("200");
    await showsText(page, /^# Watch\n# it fall.\ntime: 2\nballs:\n- position: \[0, 0]\ngravity: /);
  }));

test("the scene, a PNG and a CSV are saved", IN_CHROMIUM, () =>
  withPage(browser, async (page) => {
    const text = "# Kept\ntime: 2\nballs: [{position: [0, 1], velocity: [3, 0]}]\n";
    await openScene(page, text);
    assert.equal((await saved(page, "Save scene")).toString(), text);
    const png = await saved(page, "Save PNG");
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    near(png.readUint32BE(16), (await page.locator("#room").boundingBox())!.width, 1);
    const rows = (await saved(page, "Save CSV")).toString().trim().split("\n");
    assert.deepEqual([rows[0], rows.at(-1)], ["t,ball,x,y,vx,vy,energy", "2,0,6,1,3,0,4.5"]);
  }),
);

test("a link holds the scene and its table, which stay text", async () => {
  let link = "";
  await withPage(browser, async (page) => {
    await drop(page, { "lesson.yaml": SCENE, "room.csv": TABLE });
    await runsTheScene(page);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await press(page, "Copy link");
    await page.getByText("The link is copied.").waitFor();
    link = await page.evaluate(() => navigator.clipboard.readText());
  });
  await withPage(browser, runsTheScene, LAPTOP, link);
  const isRefused = (page: Page) => page.locator("#toast").getByText("cut short").waitFor();
  await withPage(browser, isRefused, LAPTOP, link.slice(0, -9));
});

test("a link of format 1 opens, and one past the limit is refused", async () => {
  const link = (text: string) => {
    const files = [["tables/room.csv", btoa(TABLE)]];
    return `${PAGE}#v1.${deflateSync(JSON.stringify({ name: "a.yaml", text, files })).toString("base64url")}`;
  };
  await withPage(browser, runsTheScene, LAPTOP, link(SCENE));
  const isRefused = (page: Page) => page.locator("#toast").getByText("limit of 8 MiB").waitFor();
  await withPage(browser, isRefused, LAPTOP, link(SCENE + " ".repeat(9 << 20)));
});

test("a reload keeps the scene, its files, the time and the undoing", () =>
  withPage(browser, async (page) => {
    await drop(page, { "lesson.yaml": SCENE, "room.csv": TABLE });
    await runsTheScene(page);
    await page.getByLabel("restitution").fill("100");
    await showsText(page, /restitution: 0.5/);
    await page.reload();
    await eventually(async () => assert.equal(await time(page), 5));
    assert.equal(await readout(page, "x"), 3);
    await press(page, "Undo");
    assert.equal(await sceneText(page), SCENE);
  }));

test("carom run writes the page with the scene, its settings and its table inside", async () => {
  mkdirSync(`${folder}/tables`);
  writeFileSync(`${folder}/tables/room.csv`, TABLE);
  writeFileSync(`${folder}/lesson.yaml`, SCENE.replace("time: 10", "time: 1"));
  execFileSync("../build/carom", [
    "run",
    `${folder}/lesson.yaml`,
    "--time",
    "10",
    "-o",
    `${folder}/lesson.html`,
  ]);
  rmSync(`${folder}/tables`, { recursive: true });
  const opens = async (page: Page) => {
    await runsTheScene(page);
    assert.equal(await sceneText(page), SCENE);
  };
  await withPage(browser, opens, LAPTOP, `file://${folder}/lesson.html`);
});
