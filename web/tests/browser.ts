// The page in a real browser, opened from the disk: Chromium, or the program that CAROM_BROWSER
// names, such as firefox-esr.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  chromium,
  firefox,
  type Browser,
  type BrowserContextOptions,
  type Page,
} from "playwright-core";

export const PAGE = pathToFileURL(resolve("../build/web/carom.html")).href;
export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const PROGRAM = process.env.CAROM_BROWSER ?? "chromium";
const IS_FIREFOX = PROGRAM.includes("firefox");
/** For a test that Playwright cannot drive in Firefox: touches, downloads and filling the editor. */
export const IN_CHROMIUM = { skip: IS_FIREFOX };

export function launch(): Promise<Browser> {
  const executablePath = execFileSync("which", [PROGRAM]).toString().trim();
  return IS_FIREFOX
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `use` on a new page, and fails if that throws an error or makes any request. */
export async function withPage(
  browser: Browser,
  use: (page: Page) => Promise<void>,
  options: BrowserContextOptions = LAPTOP,
  address = PAGE,
): Promise<void> {
  const context = await browser.newContext({ ...options, offline: true });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on(
    "request",
    (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()),
  );
  try {
    await page.goto(address);
    await page.locator("#clock:not(:empty)").waitFor();
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/** Tries a check until it passes, since the page answers from its worker. */
export async function eventually<T>(check: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 30000; ; await new Promise((go) => setTimeout(go, 40))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

export const press = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).click();

export const time = async (page: Page) => Number((await page.textContent("#clock"))!.slice(4));

export async function readout(page: Page, name: string): Promise<number> {
  return Number(await page.locator(`#numbers dt:text-is("${name}") + dd`).textContent());
}

export async function sceneText(page: Page): Promise<string> {
  await page.locator("#text-fold").evaluate((fold: HTMLDetailsElement) => (fold.open = true));
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function showsText(page: Page, pattern: RegExp): Promise<RegExpExecArray> {
  return eventually(async () => {
    const text = await sceneText(page);
    assert.match(text, pattern);
    return pattern.exec(text)!;
  });
}

export async function pickExample(page: Page, name: string): Promise<void> {
  await press(page, "Examples");
  const card = page.locator(`#cards button[name="${name}"]`);
  const title = (await card.locator("strong").textContent())!;
  await card.click();
  await page.locator("#title").getByText(title, { exact: true }).waitFor();
}

export async function drop(page: Page, files: Record<string, string>): Promise<void> {
  await page.evaluate((texts) => {
    const dataTransfer = new DataTransfer();
    Object.entries(texts).forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
}

/** Opens a scene, and pauses it at its start. */
export async function openScene(page: Page, text: string): Promise<void> {
  await drop(page, { "test.yaml": text });
  await page.locator("#title").getByText("test.yaml").waitFor();
  await press(page, "Move things");
  await eventually(async () => assert.equal(await time(page), 0));
}

export async function scrub(page: Page, share: number, to: number): Promise<void> {
  await page.locator("#time").fill(String(share));
  await eventually(async () => assert.equal(await time(page), to));
}

export async function saved(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}

export const pixels = (page: Page, canvas = "#room") =>
  page.locator(canvas).evaluate((element: HTMLCanvasElement) => element.toDataURL());

export function near(got: number, wanted: number, tolerance: number): void {
  assert.ok(Math.abs(got - wanted) <= tolerance, `${got} is not ${wanted} +- ${tolerance}`);
}
