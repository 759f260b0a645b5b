// The page's WebAssembly core, under Node.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { Library, type Glue } from "../src/core/library";
import type { SceneFile, Setting } from "../src/core/types";

const CORE = new URL("../../build/web/core/core", import.meta.url).pathname;

export const library = await Library.load(
  createRequire(import.meta.url)(`${CORE}.js`) as Glue,
  await WebAssembly.compile(readFileSync(`${CORE}.wasm`)),
);

export interface Outcome {
  exit: number;
  error: string;
  summary?: unknown;
}

const BAD_INPUT = 2;

/** As `carom run --json`, with a few of its options. */
export function run(scene: SceneFile, args: string[] = []): Outcome {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const { values } = parseArgs({
    args,
    options: { lyapunov: flag, spectrum: flag, bounces: text, collisions: text, solver: text },
  });
  const { lyapunov = false, spectrum = false, bounces = 0, collisions = 0, solver } = values;
  const settings: Setting[] = solver ? [["solver", solver]] : [];
  let summary: unknown;
  try {
    summary = library.withDraft(scene, settings, (draft) =>
      library.json("web_summary", draft, lyapunov, spectrum, +bounces, +collisions),
    );
  } catch (error) {
    if ((error as Error).message !== library.lastError().message) {
      throw error;
    }
  }
  const { status, message } = library.lastError();
  return { exit: status === BAD_INPUT ? 2 : Math.min(status, 1), error: message, summary };
}
