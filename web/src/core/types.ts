// The data that src/web writes as JSON.

export type Point = [x: number, y: number];
export type Box = [left: number, bottom: number, right: number, top: number];

/** A scene's text, and the tables and drawings that it names. */
export interface SceneFile {
  name: string;
  text: string;
  files: Record<string, Uint8Array>;
}

/** A dotted key and its value in YAML, as in `--set`. */
export type Setting = [key: string, value: string];

export interface Example {
  name: string;
  title: string;
  text: string;
}

/** A slider. Its number goes between `before` and `after` to make the key's value. */
export interface Control {
  key: string;
  label: string;
  value: number;
  from: number;
  to: number;
  isLog: boolean;
  isWhole: boolean;
  before: string;
  after: string;
}

/** An item of `balls` that starts in one place. */
export interface BallStart {
  key: string;
  ball: number;
  position: Point;
  /** Null where the item gives its balls different directions. */
  velocity: Point | null;
  radius: number;
}

export interface Shape {
  key: string;
  /** The key that gives it its form, such as `regular`. */
  form: string;
  /** At t = 0 its point p stands at center + axis p, in complex numbers. */
  center: Point;
  axis: Point;
  /** Where to take hold of it; null if its centre follows a formula. */
  grip: Point | null;
  /** In its own coordinates, with their bulges; none if they cannot be moved. */
  corners: [x: number, y: number, bulge: number][];
  isClosed: boolean;
  /** Its `edges` are known by their numbers, which a corner more or less would shift. */
  hasEdges: boolean;
}

export interface Description {
  title: string;
  start: number;
  end: number;
  /** Units of the scene's time to a second of the clock. */
  pace: number;
  speed: number;
  seed: string;
  window: Box;
  chartCount: number;
  ballCount: number;
  ballItems: number;
  obstacleItems: number;
  wallsMove: boolean;
  hasSection: boolean;
  controls: Control[];
  starts: BallStart[];
  shapes: Shape[];
}

export interface Status {
  time: number;
  /** Why the run cannot go on. */
  ending: string | null;
  readouts: { name: string; value: string }[];
  /** Where the ball of each of the description's starts is seen now. */
  positions: Point[];
}

export type Coloring = "auto" | "initial" | "random" | "final";

export interface Size {
  width: number;
  height: number;
  /** The height of ordinary text. */
  em: number;
}

export interface Layer {
  mark: "line" | "dashes" | "area" | "dot" | "ring" | "disc" | "circle" | "image";
  color: number;
  size: number;
  legend: string | null;
  first: number;
  count: number;
}

export interface Label {
  text: string;
  at: Point;
  isOnCanvas: boolean;
  color: number;
  size: number;
  alignment: "left" | "center" | "right";
  isBold: boolean;
  isBoxed: boolean;
  isUpright: boolean;
}

export interface Axis {
  isLog: boolean;
  /** Numbers stand at its multiples, or its powers on a log scale; 0 for none. */
  step: number;
  digits: number;
}

export interface Panel {
  place: Box;
  window: Box;
  axes: "chart" | "frame" | "box" | "none";
  title: string | null;
  x: Axis;
  y: Axis;
  hasKeyAtLeft: boolean;
  numberSize: number;
  ruleWidth: number;
  layers: Layer[];
  labels: Label[];
}

export interface Raster {
  window: Box;
  columns: number;
  rows: number;
  levels: Uint8Array;
  palette: Uint32Array;
}

/** As in src/figure/figure.h. Places are in pixels from the lower left corner. */
export interface Figure {
  size: Size;
  theme: Record<"paper" | "ink" | "faintInk" | "rule" | "border" | "labelPatch", number>;
  panels: Panel[];
  /** The bytes of its plot_points. */
  points: ArrayBuffer;
  images: Raster[];
}
