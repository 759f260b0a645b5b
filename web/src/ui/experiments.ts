// The still room beside the moving one, random polygons, new balls and their colouring.
import type { Coloring, SceneFile } from "../core/types";
import type { Player } from "../player";
import type { SceneDocument } from "../scene/document";
import { byId, onClick } from "./dom";

export function connectExperiments(
  player: Player,
  document: SceneDocument,
  boundState: SceneFile,
): void {
  const still = byId<HTMLInputElement>("with-still-room");
  const coloring = byId<HTMLSelectElement>("coloring");
  const reseed = () => {
    player.view({ isPlaying: true });
    document.set([["seed", String(BigInt.asUintN(64, BigInt(player.description!.seed) + 1n))]]);
  };
  still.onchange = () => player.view({ withStillRoom: still.checked });
  coloring.onchange = () => player.view({ coloring: coloring.value as Coloring });
  onClick("new-balls", reseed);
  onClick("shuffle", () => {
    const isRandom = player.description?.shapes.some(({ form }) => form === "random");
    return isRandom ? reseed() : document.replace(boundState, "load");
  });

  player.on("viewing", () => {
    still.checked = player.viewing.withStillRoom;
    coloring.value = player.viewing.coloring;
  });
  player.on("opened", ({ wallsMove, ballCount, ballItems, starts }) => {
    still.parentElement!.hidden = !wallsMove;
    coloring.parentElement!.hidden = ballCount < 2;
    byId("new-balls").hidden = starts.length >= ballItems;
  });
}
