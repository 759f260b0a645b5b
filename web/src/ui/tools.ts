// Adding a ball or an obstacle, and drawing a room.
import type { Point } from "../core/types";
import { addedBall, addedObstacle, drawnRoom } from "../scene/handles";
import { choosePlaces } from "./cursor";
import { byId, onClick, setText } from "./dom";
import type { Stage } from "./stage";

const HINTS = {
  "add-ball": "Choose where the new ball starts.",
  "add-obstacle": "Choose where the obstacle stands.",
  "draw-room": "Choose each corner in turn, and then the first again.",
};
type Tool = keyof typeof HINTS;

const CLOSING_PIXELS = 16;

export function connectTools(stage: Stage): void {
  const { player } = stage;
  const area = byId("placing");
  let tool: Tool | undefined;
  let corners: Point[] = [];

  const show = () => {
    area.hidden = !tool;
    Object.keys(HINTS).forEach((id) => (byId(id).ariaPressed = String(id === tool)));
    const dots = corners.map(([x, y]) => `M${x - 4} ${y}a4 4 0 1 0 0 -0.01`).join("");
    byId("sketch").setAttribute("d", corners.length ? `M${corners.join("L")}${dots}` : "");
    const idle = player.isAtStart
      ? "Drag a ball, its arrow, a corner or an obstacle, and watch the path ahead."
      : "Press the picture to move the balls and walls.";
    setText(byId("hint"), tool ? HINTS[tool] : idle);
  };
  const take = (next?: Tool) => {
    [tool, corners] = [next, []];
    show();
  };

  for (const id of Object.keys(HINTS) as Tool[]) {
    onClick(id, () => {
      player.rewind();
      take(id === tool ? undefined : id);
      area.focus({ preventScroll: true });
    });
  }
  addEventListener("keydown", (event) => event.key === "Escape" && take());
  player.on("viewing", () => (player.isAtStart ? show() : take()));

  choosePlaces(area, (pixel) => {
    const scene = player.description!;
    const [firstX, firstY] = corners[0] ?? [NaN, NaN];
    const closes = Math.hypot(pixel[0] - firstX, pixel[1] - firstY) < CLOSING_PIXELS;
    if (tool === "draw-room" && !(closes && corners.length >= 3)) {
      corners.push(pixel);
      return show();
    }
    const settings =
      tool === "draw-room"
        ? drawnRoom(
            scene,
            corners.map((corner) => stage.toScene(corner)),
            stage.size,
          )
        : (tool === "add-ball" ? addedBall : addedObstacle)(
            scene,
            stage.toScene(pixel),
            stage.size,
          );
    take();
    return stage.changeOnce(settings);
  });
}
