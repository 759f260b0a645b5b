// Handles on the balls, arrows, corners and obstacles, for a pointer or the keyboard.
import type { Point } from "../core/types";
import { handlesOf, type Handle } from "../scene/handles";
import { byId, create, onClick, telling } from "./dom";
import { keyStep, pixelOf, putAt, type Stage } from "./stage";

const ARROW_SHARE = 0.16; // of the window, for the scene's own speed
const REACH = 24; // pixels from a moving ball within which a press takes hold of it

export class Dragging {
  private handles = new Map<string, Handle>();
  private readonly buttons = new Map<string, HTMLButtonElement>();
  private selected = "";
  private arrowTime = 1;
  private positions: Point[] = [];

  constructor(private readonly stage: Stage) {
    const { player, canvas } = stage;
    player.on("opened", ({ speed }, change) => {
      const suiting = (ARROW_SHARE * stage.size) / speed;
      // The arrows keep their scale, so that the one being dragged stays under the pointer.
      const isFarOff = Math.abs(Math.log(suiting / this.arrowTime)) > 1.5;
      this.arrowTime = change === "load" || (isFarOff && !player.isHeld) ? suiting : this.arrowTime;
    });
    player.on("frame", ({ status }) => {
      this.positions = status.positions;
      this.show();
    });
    canvas.onpointerdown = (event) => {
      const start = this.startNear(pixelOf(event, canvas));
      if (start && !player.isAtStart) {
        player.rewind();
        this.show();
        this.drag(start, event, [0, 0]);
      }
    };
    canvas.onclick = () => player.rewind();
    onClick("edit", () => player.rewind());
    onClick("remove", () => this.remove());
  }

  private startNear([x, y]: Point): string | undefined {
    const near = this.positions
      .map((position) => this.stage.toPixel(position))
      .findIndex((pixel) => Math.hypot(pixel[0] - x, pixel[1] - y) < REACH);
    return this.stage.player.description?.starts[near]?.key;
  }

  private show(): void {
    const { stage, buttons } = this;
    const { player } = stage;
    if (!player.isAtStart && buttons.size === 0) {
      return;
    }
    const handles = player.isAtStart
      ? handlesOf(player.description!, stage.size, this.arrowTime)
      : [];
    this.handles = new Map(handles.map((handle) => [handle.id, handle]));
    for (const [id, button] of buttons) {
      if (!this.handles.has(id)) {
        button.remove();
        buttons.delete(id);
      }
    }
    let shafts = "";
    for (const handle of handles) {
      const button = buttons.get(handle.id) ?? this.addButton(handle);
      const pixel = this.pixelOf(handle);
      putAt(button, pixel);
      button.classList.toggle("selected", handle.id === this.selected);
      if (handle.tail) {
        const [x, y] = stage.toPixel(handle.tail);
        button.style.rotate = `${Math.atan2(pixel[1] - y, pixel[0] - x)}rad`;
        shafts += `M${x} ${y}L${pixel.join(" ")}`;
      }
    }
    byId("shafts").setAttribute("d", shafts);
    byId<HTMLButtonElement>("remove").disabled = !this.handles.get(this.selected)?.removal;
  }

  /** The arrow of a ball at rest stands beside it, where it can be reached. */
  private pixelOf({ at, tail }: Handle): Point {
    const [x, y] = this.stage.toPixel(at);
    return tail?.every((part, i) => part === at[i]) ? [x + REACH, y] : [x, y];
  }

  private addButton({ id, kind, label }: Handle): HTMLButtonElement {
    const button = create("button", {
      className: `handle ${kind}`,
      ariaLabel: label,
      title: label,
    });
    let gesture = {};
    button.onfocus = () => {
      [this.selected, gesture] = [id, {}];
      this.show();
    };
    button.onpointerdown = (event) => {
      const [x, y] = this.pixelOf(this.handles.get(id)!);
      const [fromX, fromY] = pixelOf(event, this.stage.canvas);
      this.drag(id, event, [x - fromX, y - fromY]);
    };
    button.onkeydown = telling(async (event: KeyboardEvent) => {
      const step = keyStep(event);
      if (step) {
        event.preventDefault();
        await this.nudge(id, step, gesture);
      } else if (event.key === "Delete" || event.key === "Backspace") {
        await this.remove();
      }
    });
    this.buttons.set(id, button);
    byId("handles").append(button);
    return button;
  }

  private async nudge(id: string, [dx, dy]: Point, gesture: object): Promise<void> {
    const { stage } = this;
    await stage.player.accepts();
    this.show();
    const handle = this.handles.get(id)!;
    const [x, y] = stage.toPixel(handle.at);
    stage.change(handle.moveTo(stage.toScene([x + dx, y + dy])), gesture);
    await stage.finish(gesture);
  }

  /** Each move starts again from the scene as it was, so that an edge gains only one corner. */
  private drag(id: string, press: PointerEvent, [dx, dy]: Point): void {
    const { stage } = this;
    const handle = this.handles.get(id)!;
    const base = stage.player.scene;
    const gesture = new AbortController();
    const { signal } = gesture;
    let hasMoved = false;
    this.selected = id;
    this.show();
    const move = (event: PointerEvent) => {
      hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
      if (hasMoved && event.pointerId === press.pointerId) {
        const [x, y] = pixelOf(event, stage.canvas);
        stage.change(handle.moveTo(stage.toScene([x + dx, y + dy])), gesture, base);
      }
    };
    const end = telling(() => {
      gesture.abort();
      return hasMoved && stage.finish(gesture);
    });
    addEventListener("pointermove", telling(move), { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
  }

  private async remove(): Promise<void> {
    const removal = this.handles.get(this.selected)?.removal;
    if (removal) {
      this.selected = "";
      await this.stage.changeOnce(removal);
    }
  }
}
