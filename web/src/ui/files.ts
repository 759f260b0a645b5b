// Opening and saving files, and links.
import type { Remote } from "../core/remote";
import type { SceneFile } from "../core/types";
import type { Player } from "../player";
import type { SceneDocument } from "../scene/document";
import { hashOf } from "../scene/packing";
import { byId, create, onClick, telling, toast } from "./dom";

const MOST_FILE_BYTES = 32 << 20;

/** The path by which a scene names a file, which may be within a folder. */
function pathIn(text: string, name: string): string | undefined {
  const paths = text.split(/["',{}\n#]|: /).map((part) => part.trim());
  return paths.find((path) => path === name || path.endsWith(`/${name}`));
}

/** A scene comes with the other files. Without one, a file is one that the present scene names,
 * or else a room. */
async function sceneOfFiles(chosen: File[], present: SceneFile): Promise<SceneFile> {
  const large = chosen.find(({ size }) => size > MOST_FILE_BYTES);
  if (large) {
    throw new Error(`${large.name}: the file is larger than the limit of 32 MiB`);
  }
  const written = chosen.find(({ name }) => /\.(ya?ml|json)$/i.test(name));
  const first = chosen[0]!.name;
  const room = {
    name: `${first.replace(/\.\w+$/, "")}.yaml`,
    text: `room: {file: ${JSON.stringify(first)}}\n`,
    files: {},
  };
  const scene = written
    ? { name: written.name, text: await written.text(), files: {} }
    : pathIn(present.text, first)
      ? present
      : room;
  const files: SceneFile["files"] = { ...scene.files };
  for (const file of chosen.filter((each) => each !== written)) {
    const path = pathIn(scene.text, file.name);
    files[path ?? file.name] = new Uint8Array(await file.arrayBuffer());
  }
  return { ...scene, files };
}

function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The rooms side by side, as they are shown. */
async function picture(): Promise<Blob> {
  const rooms = [...byId("stage").querySelectorAll("canvas")].filter((each) => each.offsetWidth);
  const { width, height } = rooms[0]!;
  const sheet = new OffscreenCanvas(width * rooms.length, height);
  rooms.forEach((room, i) => sheet.getContext("2d")!.drawImage(room, i * width, 0));
  return sheet.convertToBlob();
}

export function connectFiles(player: Player, document: SceneDocument, remote: Remote): void {
  const open = telling(async (files: FileList | null | undefined) => {
    if (files?.length) {
      document.replace(await sceneOfFiles([...files], document.scene), "load");
    }
  });
  const chooser = byId<HTMLInputElement>("chooser");
  onClick("open", () => chooser.click());
  chooser.onchange = () => {
    open(chooser.files);
    chooser.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  const drop = (event: DragEvent) => {
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      event.stopPropagation();
      open(event.dataTransfer.files);
    }
  };
  addEventListener("drop", drop, { capture: true });

  const named = (extension: string) => document.scene.name.replace(/(\.\w+)?$/, extension);
  onClick("save-scene", () => {
    download(named(".yaml"), document.scene.text);
    for (const [path, bytes] of Object.entries(document.scene.files)) {
      download(path.split("/").at(-1)!, bytes.slice());
    }
  });
  onClick("save-png", async () => download(named(".png"), await picture()));
  onClick("save-csv", async () => {
    if (remote.isBusy) {
      return remote.stop();
    }
    byId("save-csv").textContent = "Stop the CSV";
    const made = remote.ask("trajectory", player.scene ?? document.scene);
    download(named(".csv"), await made.finally(() => (byId("save-csv").textContent = "Save CSV")));
  });
  onClick("copy-link", async () => {
    const field = byId<HTMLInputElement>("link");
    field.value = new URL(await hashOf(document.scene), location.href).href;
    byId<HTMLDialogElement>("link-dialog").showModal();
    field.select();
    // A page from plain http has no clipboard, and the link is then there to copy by hand.
    await (navigator.clipboard as Clipboard | undefined)
      ?.writeText(field.value)
      .then(() => toast("The link is copied."));
  });
}
