// Scenes as plain text: in a link, and in the page that `carom run -o FILE.html` writes.
import type { SceneFile } from "../core/types";

const LINK_PREFIX = "#v1.";
const MOST_LINK_BYTES = 8 << 20;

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
export function inflated(bytes: Uint8Array<ArrayBuffer>, limit = Infinity): Response {
  let count = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      count += chunk.length;
      return count > limit ? out.error() : out.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(meter));
}

/** From {"name", "text", "files": [[PATH, BASE64], ...]}. */
export function sceneFromJson(json: string): SceneFile {
  const { name, text, files } = JSON.parse(json) as Record<string, unknown>;
  const entries = files as [path: string, data: string][];
  return {
    name: String(name),
    text: String(text),
    files: Object.fromEntries(entries.map(([path, data]) => [path, fromBase64(data)])),
  };
}

export async function linkTo(scene: SceneFile): Promise<string> {
  const files = Object.entries(scene.files).map(([path, bytes]) => [path, toBase64(bytes)]);
  const json = new Blob([JSON.stringify({ ...scene, files })]);
  if (json.size > MOST_LINK_BYTES) {
    throw new Error("This scene is past the limit of 8 MiB for a link. Save it as a file.");
  }
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const hash = LINK_PREFIX + toBase64(new Uint8Array(await packed.arrayBuffer()));
  return new URL(hash, location.href).href;
}

export async function sceneFromLink(hash: string): Promise<SceneFile> {
  if (!hash.startsWith(LINK_PREFIX)) {
    throw new Error("This link is not one that this version of Carom can read.");
  }
  try {
    const packed = fromBase64(hash.slice(LINK_PREFIX.length));
    return sceneFromJson(await inflated(packed, MOST_LINK_BYTES).text());
  } catch {
    throw new Error("This link is cut short or damaged, or past the limit of 8 MiB.");
  }
}
