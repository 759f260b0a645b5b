// Changing a scene by hand and as text.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import {
  IN_CHROMIUM,
  PHONE,
  eventually,
  launch,
  near,
  openScene,
  pixels,
  press,
  readout,
  sceneText,
  showsText,
  time,
  withPage,
} from "./browser";

const browser = await launch();
after(() => browser.close());

const SCENE = `# Mine
time: 10
stiffness: hard
room: {box: [4, 4]}
obstacles:
  - {circle: 0.3, center: [1, 1]}
balls:
  - {position: [0, 0], velocity: [1, 0]}
`;

const handle = (page: Page, label: string) => page.getByLabel(label, { exact: true });

async function middleOf(page: Page, label: string): Promise<[number, number]> {
  const { x, y, width, height } = (await handle(page, label).boundingBox())!;
  return [x + width / 2, y + height / 2];
}

/** Opens SCENE, and gives the pixel of any of its points. */
async function openSquare(page: Page): Promise<(x: number, y: number) => [number, number]> {
  await openScene(page, SCENE);
  const [[x0, y0], [x1]] = [await middleOf(page, "ball 1"), await middleOf(page, "obstacle 1")];
  return (x, y) => [x0 + x * (x1 - x0), y0 - y * (x1 - x0)];
}

async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

async function showsPoint(page: Page, pattern: RegExp, x: number, y: number): Promise<void> {
  await eventually(async () => {
    const [, gotX, gotY] = pattern.exec(await sceneText(page))!;
    near(+gotX!, x, 0.03);
    near(+gotY!, y, 0.03);
  });
}

const cornerCount = (page: Page, wanted: number) =>
  eventually(async () => assert.equal(await page.locator(".corner").count(), wanted));

test("a ball is dragged with its path ahead, as one step to undo", () =>
  withPage(browser, async (page) => {
    const at = await openSquare(page);
    const row = (y: number) =>
      page.locator("#room").evaluate(
        (canvas: HTMLCanvasElement, [px, py]) => {
          const { left, top } = canvas.getBoundingClientRect();
          const { data } = canvas.getContext("2d")!.getImageData(px - left, py - top - 4, 1, 9);
          return Math.min(...data) < 200;
        },
        at(1.7, y),
      );
    assert.deepEqual([await row(0), await row(-1)], [true, false]);
    await page.mouse.move(...at(0, 0));
    await page.mouse.down();
    await page.mouse.move(...at(-1, -1), { steps: 4 });
    await eventually(async () => assert.deepEqual([await row(0), await row(-1)], [false, true]));
    await page.mouse.up();
    await showsPoint(page, /^# Mine[^]*position: \[(.+?), (.+?)]/, -1, -1);
    await press(page, "Undo");
    await eventually(async () => assert.equal(await sceneText(page), SCENE));
    await press(page, "Redo");
    await showsPoint(page, /position: \[(.+?), (.+?)]/, -1, -1);
  }));

test("an arrow, an obstacle and a corner are dragged", () =>
  withPage(browser, async (page) => {
    const at = await openSquare(page);
    const [[x0, y0], [x1]] = [at(0, 0), await middleOf(page, "velocity of ball 1")];
    await drag(page, [x1, y0], [x0, y0 + 2 * (x1 - x0)]);
    await eventually(async () => near(await readout(page, "momentum y"), -2, 0.03));
    await drag(page, at(1, 1), at(-1, 1));
    await showsPoint(page, /center: \[(.+?), (.+?)]/, -1, 1);
    await drag(page, at(2, 2), at(1.5, 1));
    await showsPoint(page, /- \[(1\.\d+), (.+?)]/, 1.5, 1);
    await cornerCount(page, 4);
  }));

test("a drag to where the ball cannot be is taken back, with the reason", () =>
  withPage(browser, async (page) => {
    const at = await openSquare(page);
    await page.mouse.move(...at(0, 0));
    await page.mouse.down();
    await page.mouse.move(...at(1, 1));
    await page.mouse.up();
    await page.locator("#toast").getByText("That cannot be").waitFor();
    await eventually(async () => assert.equal(await sceneText(page), SCENE));
  }));

test("balls, obstacles and corners are added and removed", () =>
  withPage(browser, async (page) => {
    const at = await openSquare(page);
    await press(page, "Add ball");
    await page.mouse.click(...at(-1, 0.5));
    await eventually(async () => assert.equal(await readout(page, "kinetic energy"), 1));
    await press(page, "Add obstacle");
    await page.mouse.click(...at(1, -1));
    await showsPoint(page, /center:[^]*center: \[(.+?), (.+?)]/, 1, -1);
    await handle(page, "obstacle 1").click();
    await press(page, "Remove");
    await showsPoint(page, /center: \[(.+?), (.+?)]/, 1, -1);
    await handle(page, "ball 1").press("Delete");
    await showsPoint(page, /position: \[(.+?), (.+?)]/, -1, 0.5);
    await drag(page, at(0, 2), at(0, 1.5));
    await cornerCount(page, 5);
    await showsPoint(page, /- \[(-?0(?:\.\d+)?), (.+?)]/, 0, 1.5);
    await handle(page, "corner 4 of the room").click();
    await press(page, "Remove");
    await cornerCount(page, 4);
  }));

test("a room with numbered edges keeps its corners, which still move", () =>
  withPage(browser, async (page) => {
    const room = "vertices: [[-2, -2], [2, -2], [2, 2], [-2, 2]], edges: {1: {label: door}}";
    await openScene(page, SCENE.replace("box: [4, 4]", room));
    await cornerCount(page, 4);
    assert.equal(await page.locator(".handle.edge").count(), 0);
    await handle(page, "corner 1 of the room").press("Delete");
    assert.ok(await page.isDisabled("#remove"));
    await handle(page, "corner 3 of the room").press("Shift+ArrowLeft");
    await showsText(page, /\[-2, -2][^]*\[2, -2][^]*\[1\.\d+, 2][^]*\[-2, 2][^]*door/);
  }));

test("a room is drawn, and the ball finds a place in it", () =>
  withPage(browser, async (page) => {
    const at = await openSquare(page);
    await press(page, "Draw a room");
    for (const [x, y] of [
      [-2, -2],
      [-0.5, -2],
      [-1, 0],
      [-2, -2],
    ] as const) {
      await page.mouse.click(...at(x, y));
    }
    await cornerCount(page, 3);
    await showsPoint(page, /vertices: \[\[.*\[(.+?), (.+?)]]/, -1, 0);
    near(await readout(page, "x"), -1.25, 0.75);
  }));

test("a drawn room keeps the old one's motion", () =>
  withPage(browser, async (page) => {
    await openScene(page, SCENE.replace("box: [4, 4]", "box: [4, 4], spin: 0.25"));
    const [x, y] = await middleOf(page, "ball 1");
    await press(page, "Draw a room");
    for (const [right, down] of [
      [-100, 100],
      [-10, 100],
      [-60, 10],
      [-100, 100],
    ] as const) {
      await page.mouse.click(x + right, y + down);
    }
    await cornerCount(page, 3);
    await showsText(page, /spin: 0.25/);
  }));

test("the keyboard moves and adds things", () =>
  withPage(browser, async (page) => {
    const at = await openSquare(page);
    const unit = at(1, 0)[0] - at(0, 0)[0];
    await handle(page, "ball 1").press("Shift+ArrowUp");
    await showsPoint(page, /position: \[(.+?), (.+?)]/, 0, 25 / unit);
    await page.getByRole("button", { name: "Add ball" }).press("Enter");
    await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.press("Enter");
    await showsPoint(page, /position:[^]*position: \[(.+?), (.+?)]/, -25 / unit, 0);
    await page.keyboard.press("Control+z");
    await eventually(async () => assert.equal(await readout(page, "kinetic energy"), 0.5));
  }));

test("a finger stops the run and drags a ball", IN_CHROMIUM, () =>
  withPage(
    browser,
    async (page) => {
      await page.tap("#room", { position: { x: 5, y: 5 } });
      await eventually(async () => assert.equal(await time(page), 0));
      const [x, y] = await middleOf(page, "ball 1");
      const screen = await page.context().newCDPSession(page);
      await screen.send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints: [{ x, y }],
      });
      for (const down of [30, 60]) {
        await screen.send("Input.dispatchTouchEvent", {
          type: "touchMove",
          touchPoints: [{ x, y: y + down }],
        });
      }
      await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await eventually(async () => near((await middleOf(page, "ball 1"))[1], y + 60, 2));
      await showsText(page, /position: \[0\.1, -0\.\d+]/);
    },
    PHONE,
  ),
);

test("typed text runs, and a mistake is shown at its line", IN_CHROMIUM, () =>
  withPage(browser, async (page) => {
    await openScene(page, SCENE);
    await sceneText(page);
    const picture = await pixels(page);
    await page.locator(".cm-content").fill(SCENE.replace("stiffness", "stifness"));
    await page.locator(".cm-line:nth-child(3) .cm-lintRange-error").first().waitFor();
    assert.match((await page.textContent("#mistake"))!, /test\.yaml:3: .*did you mean 'stiffness'/);
    assert.equal(await pixels(page), picture);
    await page.locator(".cm-content").fill(SCENE.replace("[1, 0]", "[3, 0]"));
    await eventually(async () => assert.equal(await readout(page, "kinetic energy"), 4.5));
    assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  }),
);
