// Scenes as plain text: in a link, and in the page that `carom run -o FILE.html` writes.
import type { SceneFile } from "../core/types";

const LINK_PREFIX = "#v1.";
const MOST_LINK_BYTES = 8 << 20; // of the JSON
const MOST_LINK_FILES = 1000;
const MOST_NAME_LENGTH = 1000;
const LIMITS = "the limit of 8 MiB, 1,000 files and 1,000 characters in a name";

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = binary.charCodeAt(i);
  }
  return bytes;
}

function toBase64(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Fails once more than `limit` bytes have come out. */
export async function inflated(bytes: Uint8Array<ArrayBuffer>, limit = Infinity): Promise<Blob> {
  const chunks: BlobPart[] = [];
  let count = 0;
  const collector = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(chunk) {
      if ((count += chunk.length) > limit) {
        throw new RangeError("too long");
      }
      chunks.push(chunk);
    },
  });
  await new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeTo(collector);
  return new Blob(chunks);
}

function asText(value: unknown): string {
  if (typeof value !== "string") {
    throw new TypeError("not a text");
  }
  return value;
}

/** From {"name", "text", "files": [[PATH, BASE64], ...]}. */
export function sceneFromJson(json: string): SceneFile {
  const { name, text, files } = JSON.parse(json) as Record<string, unknown>;
  const entries = (files as unknown[][]).map(
    ([path, data]) => [asText(path), fromBase64(asText(data))] as const,
  );
  return { name: asText(name), text: asText(text), files: Object.fromEntries(entries) };
}

function hasModestNames({ name, files }: SceneFile): boolean {
  const paths = Object.keys(files);
  return (
    paths.length <= MOST_LINK_FILES &&
    [name, ...paths].every(({ length }) => length <= MOST_NAME_LENGTH)
  );
}

/** The part of a link from its `#` on. */
export async function hashOf(scene: SceneFile): Promise<string> {
  const files = Object.entries(scene.files).map(([path, bytes]) => [path, toBase64(bytes)]);
  const json = new Blob([JSON.stringify({ ...scene, files })]);
  if (json.size > MOST_LINK_BYTES || !hasModestNames(scene)) {
    throw new Error(`For a link, this scene is past ${LIMITS}. Save it as a file.`);
  }
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  return LINK_PREFIX + toBase64(new Uint8Array(await packed.arrayBuffer()));
}

async function unpacked(base64: string): Promise<SceneFile> {
  const json = await inflated(fromBase64(base64), MOST_LINK_BYTES);
  return sceneFromJson(await json.text());
}

export async function sceneFromHash(hash: string): Promise<SceneFile> {
  if (!hash.startsWith(LINK_PREFIX)) {
    throw new Error("This link is not one that this version of Carom can read.");
  }
  const scene = await unpacked(hash.slice(LINK_PREFIX.length)).catch(() => undefined);
  if (!scene || !hasModestNames(scene)) {
    throw new Error(`This link is cut short or damaged, or past ${LIMITS}.`);
  }
  return scene;
}
