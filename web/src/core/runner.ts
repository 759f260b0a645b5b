// The work that may take long, which the page leaves to a worker.
import type { Library } from "./library";
import type {
  Box,
  Coloring,
  Description,
  Figure,
  Point,
  SceneFile,
  Setting,
  Size,
  Status,
} from "./types";

export interface FrameRequest {
  time: number;
  window: Box;
  coloring: Coloring;
  showsPathAhead: boolean;
  room: Size;
  /** Null leaves that chart out, as when it is off the screen. */
  charts: (Size | null)[];
}

export interface Frame {
  /** The share done of the hidden run that finds where the balls end. Time waits for it. */
  surveyed: number;
  status: Status;
  /** The scene's own, and then the still one if there is one. */
  rooms: Figure[];
  charts: (Figure | null)[];
}

/** A frame comes after this long, even if its run has not reached the time asked for. */
const FRAME_SECONDS = 0.03;

export class Runner {
  private runs: number[] = [];
  private section = 0;

  constructor(private readonly library: Library) {}

  /** After a mistake in the scene, the last one stays open. */
  open(scene: SceneFile, isDark: boolean, withStillRoom: boolean): Description {
    const { library } = this;
    const open = (settings: Setting[]) =>
      library.withDraft(scene, settings, (draft) => library.check("live_open", draft, isDark));
    const run = open([]);
    this.runs.forEach((old) => library.call("live_close", old));
    this.runs = [run];
    const description = library.json<Description>("live_describe", run);
    if (withStillRoom && description.wallsMove) {
      this.runs.push(open([["still", "true"]]));
    }
    return description;
  }

  frame(request: FrameRequest): Frame {
    const { library, runs } = this;
    const first = runs[0]!;
    const surveyed = Math.min(
      ...runs.map((run) => library.call("live_color", run, request.coloring, FRAME_SECONDS)),
    );
    if (surveyed === 1) {
      library.check("live_seek", first, request.time, FRAME_SECONDS);
    }
    const status = library.json<Status>("live_status", first);
    runs.slice(1).forEach((run) => library.check("live_seek", run, status.time, FRAME_SECONDS));
    return {
      surveyed,
      status,
      rooms: runs.map((run) =>
        library.figure("live_room", request.room, run, ...request.window, request.showsPathAhead),
      ),
      charts: request.charts.map((size, i) => size && library.figure("live_chart", size, first, i)),
    };
  }

  thumbnail(scene: SceneFile, isDark: boolean, size: Size): Figure {
    this.open(scene, isDark, false);
    return this.library.figure("live_thumbnail", size, this.runs[0]!);
  }

  drawSection(scene: SceneFile, isDark: boolean, size: Size): Figure {
    const { library } = this;
    const made = library.withDraft(scene, [], (draft) =>
      library.check("section_open", draft, isDark),
    );
    library.call("section_close", this.section);
    this.section = made;
    return library.figure("section_draw", size, made);
  }

  /** The start of the orbit that passes nearest to a pixel of the section drawn last. */
  orbitAt(pixel: Point): { position: Point; velocity: Point } {
    return this.library.json("section_orbit", this.section, ...pixel);
  }

  trajectory(scene: SceneFile): string {
    return this.library.withDraft(scene, [], (draft) => this.library.text("web_trajectory", draft));
  }
}
