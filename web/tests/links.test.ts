// Properties of the link reader. With FUZZ_SECONDS, they share that time and take a new seed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import type { SceneFile } from "../src/core/types";
import { hashOf, sceneFromHash } from "../src/scene/packing";
import { library } from "./core";

const PROPERTY_COUNT = 3;
const seconds = Number(process.env.FUZZ_SECONDS) / PROPERTY_COUNT;
fc.configureGlobal(
  seconds ? { numRuns: Infinity, interruptAfterTimeLimit: 1000 * seconds } : { seed: 1 },
);

const TABLE = "0,0\n4,0\n4,3\n";
const GOOD = { name: "a.yaml", text: "room: {file: a.csv}", files: [["a.csv", btoa(TABLE)]] };
const REFUSAL = /^This link is (cut short|not one)/;

const packed = (json: unknown) => `#v1.${deflateSync(JSON.stringify(json)).toString("base64url")}`;
const read = (hash: string) =>
  sceneFromHash(hash).catch(({ message }: Error) => assert.match(message, REFUSAL));

function load(scene: SceneFile): void {
  const run = library.withDraft(scene, [], (draft) => library.check("live_open", draft, false));
  library.call("live_close", run);
}

const text = fc.string({ unit: "binary" });
const part = fc.constantFrom("", ".", "..", "a", "a.csv", "tmp", "__proto__", "\0", "é");
const path = fc.oneof(
  text,
  fc.array(part, { maxLength: 12 }).map((parts) => parts.join("/")),
);
const scene = fc.record(
  { name: text, text, files: fc.dictionary(path, fc.uint8Array(), { noNullPrototype: true }) },
  { noNullPrototype: true },
);

test("any scene comes back from its link", () =>
  fc.assert(
    fc.asyncProperty(scene, async (sent) => {
      assert.deepEqual(await sceneFromHash(await hashOf(sent)), sent);
    }),
  ));

test("a link that is cut or changed gives its own scene, or is refused", () =>
  fc.assert(
    fc.asyncProperty(scene, fc.nat(), fc.nat(), fc.string(), async (sent, place, cut, added) => {
      const hash = await hashOf(sent);
      const from = place % hash.length;
      const got = await read(hash.slice(0, from) + added + hash.slice(from + (cut % hash.length)));
      assert.deepEqual(got ?? sent, sent);
    }),
  ));

const orAny = (usual: fc.Arbitrary<unknown>) =>
  fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: fc.jsonValue(), weight: 1 });
const file = fc.tuple(orAny(path), orAny(fc.oneof(fc.constant(btoa(TABLE)), fc.base64String())));
const naming = path.map((name) => `room: {file: ${JSON.stringify(name)}}`);
const json = fc.record({
  name: orAny(path),
  text: orAny(fc.oneof(fc.constant(GOOD.text), naming, text)),
  files: orAny(fc.array(orAny(file), { maxLength: 4 })),
});

test("any JSON opens or gets a message, and does no harm to the next link", () =>
  fc.assert(
    fc.asyncProperty(orAny(json), async (sent) => {
      const got = await read(packed(sent));
      try {
        if (got) {
          assert.deepEqual([got.name, got.text], Object.values(sent as object).slice(0, 2));
          load(got);
        }
      } catch (error) {
        const { message } = error as Error;
        assert.ok(message === library.lastError().message || /cannot hold/.test(message), message);
      }
      load(await sceneFromHash(packed(GOOD)));
    }),
  ));

test("each limit is met exactly", async () => {
  const files = (count: number) => Array.from({ length: count }, (_, i) => [`${i}.csv`, ""]);
  const room = (8 << 20) - JSON.stringify(GOOD).length;
  for (const [most, change] of [
    [1000, (count: number) => ({ files: files(count) })],
    [1000, (length: number) => ({ name: "a".repeat(length) })],
    [1000, (length: number) => ({ files: [["a".repeat(length), ""]] })],
    [room, (length: number) => ({ text: GOOD.text + " ".repeat(length) })],
  ] as const) {
    await hashOf(await sceneFromHash(packed({ ...GOOD, ...change(most) })));
    await assert.rejects(sceneFromHash(packed({ ...GOOD, ...change(most + 1) })), /past the limit/);
  }
});
