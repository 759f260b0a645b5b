// The examples, each with a picture that is drawn when the gallery opens.
import type { Remote } from "../core/remote";
import type { Example, SceneFile } from "../core/types";
import { paint, sizeOf } from "../draw/paint";
import type { Player } from "../player";
import { noticeOf, type SceneDocument } from "../scene/document";
import { byId, create, onClick } from "./dom";

export function sceneOf({ name, text }: Example): SceneFile {
  return { name: `${name}.yaml`, text, files: {} };
}

export function connectGallery(
  player: Player,
  document: SceneDocument,
  remote: Remote,
  examples: Example[],
): void {
  const dialog = byId<HTMLDialogElement>("gallery");
  const cards = examples.map((example) => {
    const canvas = create("canvas");
    const words = [
      create("strong", {}, example.title),
      create("span", {}, noticeOf(example.text).split(/(?<=\.) /)[0]!),
    ];
    const button = create("button", { name: example.name }, canvas, ...words);
    button.onclick = () => {
      dialog.close();
      document.replace(sceneOf(example), "load");
    };
    return { example, canvas, button };
  });
  byId("cards").append(...cards.map(({ button }) => button));

  onClick("examples", async () => {
    dialog.showModal();
    const { isDark } = player.viewing;
    for (const { example, canvas } of cards) {
      if (dialog.open && canvas.dataset.isDark !== String(isDark)) {
        paint(canvas, await remote.ask("thumbnail", sceneOf(example), isDark, sizeOf(canvas)));
        canvas.dataset.isDark = String(isDark);
      }
    }
  });
}
