// The room's canvas as a place to point at, and changes made by hand there.
import type { Point, SceneFile, Setting } from "../core/types";
import { scalesOf, type Scales } from "../draw/scales";
import type { Player } from "../player";
import type { SceneDocument } from "../scene/document";
import { longerSide } from "../scene/handles";
import { byId, toast } from "./dom";

const KEY_STEPS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The pixels that an arrow key moves something by. */
export function keyStep({ key, shiftKey }: KeyboardEvent): Point | undefined {
  return KEY_STEPS[key]?.map((step) => step * (shiftKey ? 25 : 5)) as Point | undefined;
}

export function pixelOf(event: MouseEvent, canvas: Element): Point {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

export function putAt(element: HTMLElement, [x, y]: Point): void {
  element.style.translate = `${x}px ${y}px`;
}

export class Stage {
  readonly canvas = byId<HTMLCanvasElement>("room");
  private scales?: Scales;

  constructor(
    readonly player: Player,
    readonly document: SceneDocument,
  ) {
    player.on("frame", ({ rooms: [room] }) => (this.scales = scalesOf(room!, room!.panels[0]!)));
  }

  get size(): number {
    return longerSide(this.player.window);
  }

  toPixel([x, y]: Point): Point {
    return [this.scales!.x(x), this.scales!.y(y)];
  }

  toScene([x, y]: Point): Point {
    return [this.scales!.x.invert(x), this.scales!.y.invert(y)];
  }

  change(settings: Setting[], gesture: object, base?: SceneFile): void {
    this.player.isHeld = true;
    this.document.set(settings, gesture, base);
  }

  /** Where the scene cannot be as the gesture left it, goes back to the last that could. */
  async finish(gesture: object): Promise<void> {
    const { player } = this;
    if (!(await player.accepts()) && player.scene) {
      toast(`That cannot be: ${byId("mistake").textContent.replace(/^\S+ (\S+: )?/, "")}`);
      this.document.replace(player.scene, "edit", gesture);
    }
    player.release();
  }

  changeOnce(settings: Setting[]): Promise<void> {
    const gesture = {};
    this.change(settings, gesture);
    return this.finish(gesture);
  }
}
