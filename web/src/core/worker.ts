// Answers a Remote. The first message is the compiled core.
import glue from "built:glue";
import { Library } from "./library";
import type { Answer, Question } from "./remote";
import { Runner } from "./runner";

function answer(runner: Runner, { method, values }: Question): Answer {
  try {
    return { result: (runner[method] as (...values: unknown[]) => unknown)(...values) };
  } catch (error) {
    return { message: (error as Error).message };
  }
}

onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const ready = Library.load(glue, first.data).then((library) => new Runner(library));
  onmessage = async ({ data }: MessageEvent<Question>) => postMessage(answer(await ready, data));
};
