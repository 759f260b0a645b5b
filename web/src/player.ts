// Keeps a worker running the document's scene, and asks it for one frame after another.
import { Stopped, type Remote } from "./core/remote";
import type { Frame, FrameRequest } from "./core/runner";
import type { Box, Coloring, Description, SceneFile } from "./core/types";
import type { Change, SceneDocument } from "./scene/document";
import { longerSide } from "./scene/handles";

/** How the scene is being watched. It outlasts a reload. */
export interface Viewing {
  time: number;
  isPlaying: boolean;
  /** The speed is the scene's own pace times two to this power. */
  doublings: number;
  coloring: Coloring;
  withStillRoom: boolean;
  isDark: boolean;
}

export interface PlayerEvents {
  opened: [description: Description, change: Change];
  frame: [frame: Frame];
  /** The scene has a mistake, or no longer has one. */
  mistake: [message: string | null];
  /** The worker has not answered for a while, or now has. */
  slow: [isSlow: boolean];
  viewing: [];
}

const SLOW_MILLISECONDS = 1000;
const LONGEST_FRAME_SECONDS = 0.1;
const STEP_SECONDS = 1 / 30;

/** Whether a window that is already shown will do for a scene, so that the picture keeps still. */
function suits(shown: Box, needed: Box): boolean {
  const margin = 0.03 * longerSide(shown);
  const holds = needed.every((side, i) => (i < 2 ? side - shown[i]! : shown[i]! - side) > -margin);
  return holds && longerSide(needed) > 0.6 * longerSide(shown);
}

export class Player {
  description?: Description;
  /** The last scene without a mistake, which is the one shown. */
  scene?: SceneFile;
  window: Box = [0, 0, 1, 1];
  /** A drag is under way, so the window stays as it is. */
  isHeld = false;
  /** The sizes of the canvases. */
  layout?: () => Pick<FrameRequest, "room" | "charts">;

  private readonly listeners = new Map<string, ((...values: never) => void)[]>();
  private change?: Change = "load";
  private opening: Promise<unknown> = Promise.resolve();
  private isOpen = false;
  private isStale = true;
  private isSlow = false;
  private ready?: Frame;
  private askedAt = 0;

  constructor(
    private readonly remote: Remote,
    private readonly document: SceneDocument,
    readonly viewing: Viewing,
  ) {
    document.listen((change) => {
      const restarts = change === "load" || viewing.isPlaying;
      const fresh = change === "load" ? { isPlaying: true, coloring: "auto" as const } : {};
      this.view({ ...fresh, time: restarts ? -Number.MAX_VALUE : viewing.time });
      this.reopen(change);
    });
    requestAnimationFrame((now) => this.tick(now));
  }

  on<E extends keyof PlayerEvents>(event: E, listener: (...values: PlayerEvents[E]) => void): void {
    this.listeners.set(event, [...(this.listeners.get(event) ?? []), listener]);
  }

  /** Paused before anything has moved, which is when things can be dragged. */
  get isAtStart(): boolean {
    return !this.viewing.isPlaying && this.viewing.time <= (this.description?.start ?? 0);
  }

  get pace(): number {
    return (this.description?.pace ?? 1) * 2 ** this.viewing.doublings;
  }

  view(changes: Partial<Viewing> = {}): void {
    Object.assign(this.viewing, changes);
    if ("withStillRoom" in changes || "isDark" in changes) {
      this.reopen("edit");
    }
    this.isStale = true;
    this.emit("viewing");
  }

  rewind(): void {
    this.view({ isPlaying: false, time: this.description?.start ?? 0 });
  }

  playOrPause(): void {
    if (!this.isOpen) {
      this.reopen("edit");
    }
    const isPlaying = !this.viewing.isPlaying;
    if (isPlaying && this.viewing.time >= (this.description?.end ?? 0)) {
      this.rewind();
    }
    this.view({ isPlaying });
  }

  step(direction: -1 | 1): void {
    this.view({ isPlaying: false, time: this.viewing.time + direction * STEP_SECONDS * this.pace });
  }

  stop(): void {
    this.remote.stop();
    this.isOpen = false;
    this.view({ isPlaying: false });
  }

  /** Whether the document's scene has no mistake, once that is known. */
  async accepts(): Promise<boolean> {
    while (this.change) {
      await new Promise(requestAnimationFrame);
    }
    await this.opening;
    return this.scene === this.document.scene;
  }

  /** Lets the window follow the scene again, if it has to. */
  release(): void {
    this.isHeld = false;
    if (this.description && !suits(this.window, this.description.window)) {
      this.window = this.description.window;
      this.view();
    }
  }

  private emit<E extends keyof PlayerEvents>(event: E, ...values: PlayerEvents[E]): void {
    this.listeners.get(event)?.forEach((listener) => listener(...(values as never)));
  }

  private reopen(change: Change): void {
    this.change = this.change === "load" ? "load" : change;
    if (this.isSlow) {
      this.remote.stop();
      this.isOpen = false;
    }
  }

  /** The next frame is asked for before the last is painted, so that the two overlap. */
  private tick(now: number): void {
    requestAnimationFrame((next) => this.tick(next));
    const isSlow = this.remote.isBusy && now - this.askedAt > SLOW_MILLISECONDS;
    if (isSlow !== this.isSlow) {
      this.emit("slow", (this.isSlow = isSlow));
    }
    if (!this.remote.isBusy) {
      const seconds = Math.min((now - this.askedAt) / 1000, LONGEST_FRAME_SECONDS);
      const failed = (error: Error) =>
        error instanceof Stopped || this.emit("mistake", error.message);
      this.askedAt = now;
      if (this.change) {
        this.opening = this.open(this.change).catch(failed);
        this.change = undefined;
      } else if (this.isOpen && (this.isStale || this.viewing.isPlaying)) {
        this.ask(seconds).catch(failed);
      }
    }
    if (this.ready) {
      this.emit("frame", this.ready);
      this.ready = undefined;
    }
  }

  private async open(change: Change): Promise<void> {
    const { scene } = this.document;
    const { isDark, withStillRoom } = this.viewing;
    this.description = await this.remote.ask("open", scene, isDark, withStillRoom);
    [this.scene, this.isOpen] = [scene, true];
    if (change === "load") {
      this.window = this.description.window;
    } else if (!this.isHeld) {
      this.release();
    }
    this.emit("mistake", null);
    this.emit("opened", this.description, change);
    await this.ask(0);
  }

  private async ask(seconds: number): Promise<void> {
    const { viewing } = this;
    const { start, end } = this.description!;
    const within = (time: number) => Math.min(Math.max(time, start), end);
    const from = (viewing.time = within(viewing.time));
    const time = within(from + (viewing.isPlaying ? seconds * this.pace : 0));
    this.isStale = false;
    const frame = await this.remote.ask("frame", {
      ...this.layout!(),
      time,
      window: this.window,
      coloring: viewing.coloring,
      showsPathAhead: this.isAtStart,
    });
    this.ready = frame;
    const { status } = frame;
    if (this.isStale && viewing.time !== from) {
      return; // the time was changed meanwhile
    }
    if (status.ending !== null || status.time >= end) {
      viewing.time = status.time;
      if (viewing.isPlaying) {
        this.view({ isPlaying: false });
      }
    } else if (viewing.isPlaying) {
      viewing.time = Math.max(status.time, from); // a slow run falls behind the clock
    }
    this.isStale ||= frame.surveyed < 1 || (status.time < time && status.ending === null);
  }
}
