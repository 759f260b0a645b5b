// What can be dragged in a scene, and the settings that each drag makes.
import type { BallStart, Box, Description, Point, Setting, Shape } from "../core/types";

export interface Handle {
  /** The same for as long as it stands for the same thing. */
  id: string;
  kind: "ball" | "arrow" | "obstacle" | "corner" | "edge";
  label: string;
  at: Point;
  /** Of an arrow. */
  tail?: Point;
  moveTo(point: Point): Setting[];
  removal?: Setting[];
}

const MOST_HANDLES = 200;
const MOST_EDGE_HANDLES = 24;
const POLYGON_KEYS = ["regular", "box", "random", "file", "path", "radius"];
const PLACING_KEYS = ["radius", "center", "angle", "scale", "edges", "outline"];

const plus = (a: Point, b: Point, times = 1): Point => [a[0] + times * b[0], a[1] + times * b[1]];
const removed = (key: string): Setting => [key, "null"];

export function longerSide([left, bottom, right, top]: Box): number {
  return Math.max(right - left, top - bottom);
}

/** Rounded to about a thousandth of `size`, which is finer than a hand. */
export function typed(values: number[], size: number): string {
  const step = 10 ** Math.floor(Math.log10(size / 300));
  const rounded = values.map((value) => +(Math.round(value / step) * step).toPrecision(12));
  return rounded.length > 1 ? `[${rounded.join(", ")}]` : String(rounded[0]);
}

export function launch(key: string, position: string, velocity: string): Setting[] {
  return [
    [`${key}.position`, position],
    [`${key}.velocity`, velocity],
    ...["speed", "direction"].map((other) => removed(`${key}.${other}`)),
  ];
}

const exactly = (values: number[]) => `[${values.map((v) => +v.toPrecision(12)).join(", ")}]`;

/** A scene with no `balls` has one all the same, which must be written down before it changes. */
function ballWrittenDown({ ballItems, starts }: Description): Setting[] {
  const { key, position, velocity } = starts[0] ?? {};
  return ballItems === 0 ? launch(key!, exactly(position!), exactly(velocity!)) : [];
}

function ballHandles(scene: Description, start: BallStart, size: number, arrow: number): Handle[] {
  const { key, position, velocity } = start;
  const label = `ball ${start.ball + 1}`;
  const ball: Handle = {
    id: key,
    kind: "ball",
    label,
    at: position,
    moveTo: (point) => [...ballWrittenDown(scene), [`${key}.position`, typed(point, size)]],
    removal: scene.ballItems > 1 ? [removed(key)] : undefined,
  };
  if (!velocity) {
    return [ball];
  }
  const head: Handle = {
    id: `${key}.velocity`,
    kind: "arrow",
    label: `velocity of ${label}`,
    at: plus(position, velocity, arrow),
    tail: position,
    moveTo(point) {
      const aimed = plus([0, 0], plus(point, position, -1), 1 / arrow);
      return launch(key, exactly(position), typed(aimed, size / arrow));
    },
  };
  return [head, ball];
}

function cornerHandles(shape: Shape, name: string, size: number): Handle[] {
  const { key, corners, center } = shape;
  const [a, b] = shape.axis;
  const placed = ([x, y]: Point): Point => plus(center, [a * x - b * y, b * x + a * y]);
  const vertex = (point: Point, bulge: number) => {
    const [x, y] = plus([0, 0], plus(point, center, -1), 1 / (a * a + b * b));
    const text = typed([a * x + b * y, a * y - b * x], size / Math.hypot(a, b));
    return bulge ? text.replace("]", `, ${bulge}]`) : text;
  };
  const list = shape.form === "segment" ? "segment" : "vertices";
  const texts = corners.map((corner) => exactly(corner[2] ? corner : corner.slice(0, 2)));
  const spliced = (...splice: [number, number, ...string[]]): Setting[] => [
    ...POLYGON_KEYS.map((form) => removed(`${key}.${form}`)),
    [`${key}.${list}`, `[${texts.toSpliced(...splice).join(", ")}]`],
  ];
  return corners.flatMap(([x, y, bulge], i) => {
    const corner: Handle = {
      id: `${key}.corner.${i}`,
      kind: "corner",
      label: `corner ${i + 1} of ${name}`,
      at: placed([x, y]),
      moveTo: (point) =>
        shape.form === list
          ? [[`${key}.${list}.${i}`, vertex(point, bulge)]]
          : spliced(i, 1, vertex(point, bulge)),
      removal:
        !shape.hasEdges && corners.length > (shape.isClosed ? 3 : 2) ? spliced(i, 1) : undefined,
    };
    const next = corners[shape.isClosed ? (i + 1) % corners.length : i + 1];
    if (
      !next ||
      bulge ||
      shape.hasEdges ||
      list === "segment" ||
      corners.length > MOST_EDGE_HANDLES
    ) {
      return [corner];
    }
    const edge: Handle = {
      id: `${key}.edge.${i}`,
      kind: "edge",
      label: `new corner after corner ${i + 1} of ${name}`,
      at: placed([(x + next[0]) / 2, (y + next[1]) / 2]),
      moveTo: (point) => spliced(i + 1, 0, vertex(point, 0)),
    };
    return [edge, corner];
  });
}

function shapeHandles(shape: Shape, size: number): Handle[] {
  const { key, grip, center } = shape;
  const name = key === "room" ? "the room" : `obstacle ${Number(key.split(".")[1]) + 1}`;
  const corners = cornerHandles(shape, name, size);
  if (key === "room" || !grip) {
    return corners;
  }
  const whole: Handle = {
    id: key,
    kind: "obstacle",
    label: name,
    at: grip,
    moveTo: (point) => [[`${key}.center`, typed(plus(center, plus(point, grip, -1)), size)]],
    removal: [removed(key)],
  };
  return [...corners, whole];
}

/** A velocity's arrow is as long as the flight in a time `arrow`. Later ones lie on top. */
export function handlesOf(scene: Description, size: number, arrow: number): Handle[] {
  return [
    ...scene.shapes.flatMap((shape) => shapeHandles(shape, size)),
    ...scene.starts.flatMap((start) => ballHandles(scene, start, size, arrow)),
  ].slice(-MOST_HANDLES);
}

export function addedBall(scene: Description, point: Point, size: number): Setting[] {
  const radius = scene.starts.at(-1)?.radius ?? 0;
  const velocity = typed([0.8 * scene.speed, 0.6 * scene.speed], scene.speed);
  const key = `balls.${Math.max(scene.ballItems, 1)}`;
  const disc: Setting[] = radius ? [[`${key}.radius`, String(radius)]] : [];
  return [...ballWrittenDown(scene), ...launch(key, typed(point, size), velocity), ...disc];
}

export function addedObstacle(scene: Description, point: Point, size: number): Setting[] {
  const circle = `{circle: ${typed([size / 16], 10 * size)}, center: ${typed(point, size)}}`;
  return [[`obstacles.${scene.obstacleItems}`, circle]];
}

/** The balls lose their places, and so get free ones in the new room. */
export function drawnRoom(scene: Description, corners: Point[], size: number): Setting[] {
  const places = Array.from({ length: scene.ballItems }, (_, i) =>
    ["position", "region", "beam"].map((key) => removed(`balls.${i}.${key}`)),
  );
  const vertices = corners.map((corner) => typed(corner, size)).join(", ");
  const form = scene.shapes.find(({ key }) => key === "room")?.form ?? "vertices";
  const outdated = [form, ...PLACING_KEYS].map((key) => removed(`room.${key}`));
  return [...outdated, ["room.vertices", `[${vertices}]`], ...places.flat()];
}
