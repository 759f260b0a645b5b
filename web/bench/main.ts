// The page's speed: its core beside the native one and Rapier, its first frame and its frame rate.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { drop, eventually, launch, near, pickExample, time, withPage } from "../tests/browser";
import { run } from "../tests/core";
import { rapierBoard } from "./rapier";

const BOARD = readFileSync("../tests/cases/galton/board.yaml", "utf8");
const gas = (count: number, time: number) =>
  `time: ${time}\nroom: {box: [sqrt(${count}*pi/0.3), sqrt(${count}*pi/0.3)]}\n` +
  `balls: [{count: ${count}, radius: 1, speed: 1}]`;
const SCENES = {
  "Galton board": BOARD,
  "5,000 discs": gas(5000, 500),
  "rotating soft octagon": "time: 5e5\nstiffness: 100\nroom: {regular: 8, spin: 0.5}",
  "Sinai billiard": "time: 5e6\nroom: {box: [1, 1]}\nobstacles: [{circle: 0.25}]",
};

function report(label: string, value: number, target: string, isMet: boolean): void {
  console.log(
    `${label.padEnd(62)}${value.toPrecision(3).padStart(8)} (target ${target}: ${isMet ? "met" : "MISSED"})`,
  );
}

function cpuSeconds<T>(work: () => T): [number, T] {
  const before = process.cpuUsage();
  const result = work();
  return [process.cpuUsage(before).user / 1e6, result];
}

function nativeSeconds(text: string): number {
  const command =
    "TIMEFORMAT=%U; { time cat | ../build/carom run /dev/stdin --threads 1 >/dev/null; } 2>&1";
  return Number(execFileSync("bash", ["-c", command], { input: text }));
}

const summaryOf = (text: string) =>
  run({ name: "scene", text, files: {} }).summary as {
    balls: { x: number; y: number }[];
    overlap: { worst: number };
  };

for (const [label, text] of Object.entries(SCENES)) {
  summaryOf(text); // for the compiler to warm up
  const [seconds] = cpuSeconds(() => summaryOf(text));
  const ratio = seconds / nativeSeconds(text);
  report(`WebAssembly over native: ${label}, ${seconds.toFixed(2)} s`, ratio, "<= 2", ratio <= 2);
}

const [own, { overlap }] = cpuSeconds(() => summaryOf(BOARD));
const [peer, peerOverlap] = cpuSeconds(
  await rapierBoard(summaryOf(BOARD.replace(/^time: .*/m, "time: 0")).balls),
);
const overlaps = `overlaps ${Math.round(100 * peerOverlap)}% and ${Math.round(100 * overlap.worst)}%`;
report(`Rapier over Carom: the board, ${overlaps}`, peer / own, ">= 10", peer / own >= 10);

/** Counts the frames that show a new time. */
async function frameRate(page: Page, label: string): Promise<void> {
  await eventually(async () => near(await time(page), 2.5, 2));
  const rate = await page.evaluate(async () => {
    let frames = 0;
    new MutationObserver(() => frames++).observe(document.querySelector("#clock")!, {
      childList: true,
    });
    await new Promise((done) => setTimeout(done, 8000));
    return frames / 8;
  });
  report(`frames a second: ${label}`, rate, ">= 59", rate >= 59);
}

const browser = await launch();
await withPage(browser, async (page) => {
  const first = await page.evaluate(() => performance.now());
  report("seconds to the first frame", first / 1000, "<= 1", first <= 1000);
  await pickExample(page, "galton");
  await frameRate(page, "the 1,000-ball board");
  await drop(page, { "gas.yaml": gas(5000, 100) });
  await page.locator("#title").getByText("gas.yaml").waitFor();
  await frameRate(page, "5,000 discs");
});
await browser.close();
