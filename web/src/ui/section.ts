// The Poincaré section of the scene's room. Choosing a point launches its orbit.
import { Stopped, type Remote } from "../core/remote";
import { paint, sizeOf } from "../draw/paint";
import type { Player } from "../player";
import type { SceneDocument } from "../scene/document";
import { launch } from "../scene/handles";
import { choosePlaces } from "./cursor";
import { byId, setText } from "./dom";

const SETTLING_MILLISECONDS = 250;

export function connectSection(player: Player, document: SceneDocument, remote: Remote): void {
  const fold = byId<HTMLDetailsElement>("section-fold");
  const canvas = byId<HTMLCanvasElement>("section");
  let launched = "";
  let timer = 0;

  const draw = async () => {
    if (remote.isBusy) {
      remote.stop();
    }
    canvas.ariaBusy = "true";
    try {
      paint(
        canvas,
        await remote.ask("drawSection", player.scene!, player.viewing.isDark, sizeOf(canvas)),
      );
      canvas.ariaBusy = "false";
      setText(byId("section-note"), "Each colour is an orbit. Choose a point to launch its orbit.");
    } catch (error) {
      if (!(error instanceof Stopped)) {
        setText(byId("section-note"), (error as Error).message);
      }
    }
  };
  const drawSoon = () => {
    clearTimeout(timer);
    if (fold.open && !fold.hidden && player.scene) {
      timer = window.setTimeout(() => void draw(), SETTLING_MILLISECONDS);
    }
  };
  fold.ontoggle = drawSoon;
  new ResizeObserver(drawSoon).observe(canvas);
  player.on("opened", ({ hasSection }) => {
    fold.hidden = !hasSection;
    if (player.scene!.text !== launched) {
      drawSoon(); // an orbit of the section has the same section
    }
    launched = "";
  });

  choosePlaces(canvas.parentElement!, async ([x, y]) => {
    if (canvas.ariaBusy === "false") {
      const { position, velocity } = await remote.ask("orbitAt", [x, canvas.clientHeight - y]);
      player.view({ isPlaying: true });
      const alone = ["count", "fan", "beam"].map((key): [string, string] => [
        `balls.0.${key}`,
        "null",
      ]);
      document.set([
        ...launch("balls.0", JSON.stringify(position), JSON.stringify(velocity)),
        ...alone,
      ]);
      launched = document.scene.text;
    }
  });
}
