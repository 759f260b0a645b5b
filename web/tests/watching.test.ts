// What a student can watch: examples, time, sliders, charts and the experiments.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import {
  IN_CHROMIUM,
  PHONE,
  drop,
  eventually,
  launch,
  near,
  openScene,
  pickExample,
  pixels,
  press,
  readout,
  sceneText,
  scrub,
  showsText,
  time,
  withPage,
} from "./browser";

const browser = await launch();
after(() => browser.close());

const BOX =
  "time: 10\nstiffness: hard\nroom: {box: [2, 2]}\nballs: [{position: [0, 0], velocity: [0.5, 0]}]\n";

test("it opens on the rotating octagon, running, with E - wL kept", () =>
  withPage(browser, async (page) => {
    assert.equal(await page.textContent("#title"), "Rotating octagon");
    await eventually(async () => assert.ok((await time(page)) > 0.2));
    await scrub(page, 0.5, 30);
    assert.equal(await readout(page, "E − ωL"), 0.5 - 0.5 * (0.1 * 0.6 - 0.05 * 0.8));
    near((await readout(page, "total energy")) - (await readout(page, "walls' work")), 0.5, 2e-4);
    assert.match((await page.getAttribute("#charts canvas", "aria-label"))!, /energy/i);
  }));

test("the gallery has a picture and a line for every example", () =>
  withPage(browser, async (page) => {
    await press(page, "Pause");
    await press(page, "Examples");
    await page
      .locator("#cards button:last-child canvas[data-is-dark]")
      .waitFor({ timeout: 240000 });
    const cards = await page.locator("#cards button").evaluateAll((buttons: HTMLButtonElement[]) =>
      buttons.map((button) => {
        const canvas = button.querySelector("canvas")!;
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        const colours = new Set(new Uint32Array(data.buffer)).size;
        return { name: button.name, colours, line: button.querySelector("span")!.textContent };
      }),
    );
    assert.deepEqual(
      cards.map(({ name }) => `${name}.yaml`).sort(),
      readdirSync("../polygons").sort(),
    );
    assert.deepEqual(
      cards.filter(({ colours, line }) => colours < 20 || line.length < 20),
      [],
    );
    await page.click('#cards button[name="cradle"]');
    await eventually(async () => assert.equal(await page.textContent("#title"), "Newton's cradle"));
  }));

test("time can be paused, stepped, sped up and scrubbed both ways", () =>
  withPage(browser, async (page) => {
    await openScene(page, BOX);
    for (const [share, x] of [
      [0.5, -0.5],
      [0.1, 0.5],
      [0.3, 0.5],
      [0.6, -1],
    ] as const) {
      await scrub(page, share, 10 * share);
      near(await readout(page, "x"), x, 1e-9);
    }
    await page.selectOption("#speed", "× 8");
    await press(page, "Step back");
    await eventually(async () => near(await time(page), 6 - 8 / 30, 0.006));
    await page.locator("#title").click();
    await page.keyboard.press("ArrowRight");
    await eventually(async () => assert.equal(await time(page), 6));
    await page.keyboard.press(" ");
    await eventually(async () => assert.equal(await time(page), 10));
    await page.getByRole("button", { name: "Play" }).waitFor();
  }));

test("sliders change the run, and a teacher can pick them", () =>
  withPage(browser, async (page) => {
    const labels = () => page.locator("#sliders label > :first-child").allTextContents();
    assert.deepEqual(await labels(), ["spin", "stiffness", "gravity"]);
    await scrub(page, 0.5, 30);
    await page.getByLabel("spin").fill("100");
    await showsText(page, /spin: 0}/);
    await eventually(async () => assert.equal(await readout(page, "total energy"), 0.5));
    await page.getByLabel("stiffness").fill("200");
    await showsText(page, /^stiffness: 10000$/m);

    await openScene(
      page,
      "time: 2\nballs:\n- {position: [0, 0], velocity: [1, 0], radius: 0.1, mass: 1}\n- {position: [1, 0], radius: 0.1, mass: 1}\n",
    );
    await scrub(page, 1, 2);
    await page.getByLabel("mass of 2").fill("200");
    await page.getByLabel("restitution").fill("0");
    await eventually(async () => near(await readout(page, "kinetic energy"), 0.5 / 11, 1e-5));
    await page.getByLabel("gravity").fill("200");
    const [, g] = await showsText(page, /^gravity: \[0, -(.+)]/m);
    await eventually(async () => near(await readout(page, "momentum y"), -11 * +g! * 2, 0.01));

    await drop(page, { "picked.yaml": `${BOX}controls: [{key: room.box.0, label: width}]` });
    await eventually(async () => assert.deepEqual(await labels(), ["width"]));
  }));

test("a gravity that points up has a slider through zero", () =>
  withPage(browser, async (page) => {
    await openScene(page, "time: 2\ngravity: [0, 1]\nballs: [{position: [0, 0]}]\n");
    await scrub(page, 1, 2);
    for (const [step, gravity] of [
      [0, 2],
      [200, -2],
    ] as const) {
      await page.getByLabel("gravity").fill(String(step));
      await showsText(page, new RegExp(`^gravity: \\[0, ${gravity}]`, "m"));
      await eventually(async () => near(await readout(page, "momentum y"), 2 * gravity, 1e-3));
    }
  }));

test("the still room stands beside the moving one", () =>
  withPage(browser, async (page) => {
    await page.getByLabel("Beside the still room").check();
    await scrub(page, 0.001, 0.06);
    await scrub(page, 0.5, 30);
    const still = await pixels(page, "#still-room");
    assert.notEqual(still, await pixels(page));
    const moving = await pixels(page);
    await page.getByLabel("spin").fill("150");
    await eventually(async () => assert.notEqual(await pixels(page), moving));
    assert.ok(await page.isVisible("#still-room"));
    await page.getByLabel("spin").fill("100");
    await page.locator("#still-room").waitFor({ state: "hidden" });
  }));

test("random polygons are shuffled", () =>
  withPage(browser, async (page) => {
    await press(page, "Random polygon");
    await page.getByRole("heading", { name: "A bound state" }).waitFor();
    await scrub(page, 0, 0);
    const first = await page.getByLabel("corner 1 of the room", { exact: true }).boundingBox();
    await press(page, "Random polygon");
    await showsText(page, /^seed: 2$/m);
    await press(page, "Move things");
    const corner = page.getByLabel("corner 1 of the room", { exact: true });
    await eventually(async () => assert.notDeepEqual(await corner.boundingBox(), first));
  }));

test("a click on the section launches the orbit under it", () =>
  withPage(browser, async (page) => {
    await openScene(page, "room: {circle: 1}\nballs: [{position: [0, 0], velocity: [1, 0]}]\n");
    await page.getByText("Poincaré section").click();
    const section = page.locator('#section[aria-busy="false"]');
    const { width, height } = (await section.boundingBox())!;
    // In a unit circle at unit speed, the sine is the angular momentum.
    const sines: number[] = [];
    for (const share of [0.2, 0.62]) {
      const before = await sceneText(page);
      await section.click({ position: { x: width / 2, y: share * height } });
      await eventually(async () => assert.notEqual(await sceneText(page), before));
      const [, ...state] = await showsText(
        page,
        /position: \[(.+), (.+)], velocity: \[(.+), (.+)]/,
      );
      const [x, y, vx, vy] = state.map(Number) as [number, number, number, number];
      near(Math.hypot(vx, vy), 1, 1e-12);
      sines.push(x * vy - y * vx);
    }
    near(sines[0]!, 0.6, 0.15);
    near(sines[1]!, -0.5, 0.15);
  }));

test("the Galton board starts, takes new balls, and changes its colours", () =>
  withPage(browser, async (page) => {
    await pickExample(page, "galton");
    await eventually(async () => assert.ok((await time(page)) > 0));
    await scrub(page, 1, 30);
    near(await readout(page, "kinetic energy"), 0, 1e-4 * (await readout(page, "total energy")));
    await scrub(page, 0.2, 6);
    const falling = await pixels(page);
    await scrub(page, 0.3, 9);
    await scrub(page, 0.2, 6);
    assert.equal(await pixels(page), falling);
    await page.getByLabel("Colour").selectOption("at random");
    await eventually(async () => assert.notEqual(await pixels(page), falling));
    await page.getByLabel("relaxation").fill("0");
    await showsText(page, /^relaxation: 1$/m);
    await press(page, "New balls");
    await showsText(page, /^seed: 2$/m);
  }));

test("a slow scene can be stopped, and the page goes on", () =>
  withPage(browser, async (page) => {
    await drop(page, {
      "slow.yaml": "room: {box: [9e3, 9e3]}\nballs: [{count: 2e6, radius: 1, speed: 1}]",
    });
    await press(page, "This scene is slow. Stop it");
    await openScene(page, BOX);
    await scrub(page, 0.1, 1);
  }));

test("on a dark phone, nothing is wider than the screen", IN_CHROMIUM, () =>
  withPage(
    browser,
    async (page) => {
      const corner = () =>
        page
          .locator("#room")
          .evaluate(
            (canvas: HTMLCanvasElement) =>
              canvas.getContext("2d")!.getImageData(1, 1, 1, 1).data[0]!,
          );
      assert.ok((await corner()) < 64);
      await sceneText(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      await page.tap("#theme");
      await eventually(async () => assert.ok((await corner()) > 192));
      await page.tap("#about");
      assert.match(
        (await page.textContent("#about-dialog"))!,
        /GNU GENERAL PUBLIC LICENSE[^]*@codemirror\/view/,
      );
    },
    { ...PHONE, colorScheme: "dark" },
  ),
);
