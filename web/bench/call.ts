// Opens a scene file as the page does, draws its last frame, and prints the CPU seconds.
// usage: call.ts SCENE [FILE]...
import { readFileSync } from "node:fs";
import { Runner } from "../src/core/runner";
import { library } from "../tests/core";

const [name, ...paths] = process.argv.slice(2) as [string, ...string[]];
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(path)]));
const room = { width: 800, height: 600, em: 16 };
const runner = new Runner(library);

const before = process.cpuUsage();
const { end, window } = runner.open(
  { name, text: readFileSync(name, "utf8"), files },
  false,
  false,
);
const request = { time: end, window, room, charts: [], showsPathAhead: false };
for (let time = -Infinity; time < end;) {
  const { status } = runner.frame({ ...request, coloring: "auto" });
  time = status.ending === null ? status.time : end;
}
console.log(process.cpuUsage(before).user / 1e6);
