// Every `run` case of tests/cases holds in WebAssembly. tests/cases/test_cases.c has the format.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { run, type Outcome } from "./core";

const CASES = "../tests/cases";

function lookUp(summary: unknown, path: string): number[] {
  let found = [summary];
  for (const key of path.split(".")) {
    found = found.flatMap((each) =>
      key === "*" ? each : [(each as Record<string, unknown>)[key]],
    );
  }
  assert.ok(found.length > 0);
  return found.map((each) => [each as number].flat().reduce((sum, part) => sum + (part ?? NaN), 0));
}

function check(expectation: string, { exit, error, summary }: Outcome): void {
  const [, path, relation, wanted, tolerance] = /^(\S+) (\S+) (.*?)(?: \+- (\S+))?$/.exec(
    expectation,
  )!;
  if (path === "error") {
    return assert.ok(error.toLowerCase().includes(wanted!.toLowerCase()), error);
  }
  const [first, ball = 0] = path!.split(".");
  const paths =
    first === "state" ? ["x", "y", "vx", "vy"].map((part) => `balls.${ball}.${part}`) : [path!];
  wanted!.split(/ +/).forEach((word, i) => {
    for (const got of word === "_" ? [] : lookUp({ ...(summary as object), exit }, paths[i]!)) {
      const holds = {
        "=": Math.abs(got - +word) <= +(tolerance ?? 0),
        "<": got < +word,
        ">": got > +word,
      };
      assert.ok(holds[relation as "="], `expected ${expectation}, got ${got} ${error}`);
    }
  });
}

for (const folder of readdirSync(CASES, { withFileTypes: true }).filter((each) =>
  each.isDirectory(),
)) {
  const names = readdirSync(`${CASES}/${folder.name}`);
  const read = (name: string) => readFileSync(`${CASES}/${folder.name}/${name}`);
  const files = Object.fromEntries(names.map((name) => [name, read(name)]));
  for (const name of names.filter((each) => each.endsWith(".yaml"))) {
    const text = read(name).toString();
    const [command, ...args] = (/^# command: (.*\S)/m.exec(text)?.[1] ?? "run").split(" ");
    if (command === "run") {
      test(`${folder.name}/${name}`, () => {
        const outcome = run({ name, text, files }, args);
        const expectations = [...text.matchAll(/^# expect: (.*\S)/gm)].map((match) => match[1]!);
        assert.ok(expectations.length > 0);
        for (const each of /^# expect: exit/m.test(text)
          ? expectations
          : ["exit = 0", ...expectations]) {
          check(each, outcome);
        }
      });
    }
  }
}
