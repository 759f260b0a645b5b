// From a panel's own coordinates to the pixels of a canvas, which count from its top left.
import { scaleLinear, scaleLog, type ScaleContinuousNumeric } from "d3-scale";
import type { Figure, Panel } from "../core/types";

export type Scale = ScaleContinuousNumeric<number, number>;

export interface Scales {
  x: Scale;
  y: Scale;
}

export function scalesOf(figure: Figure, panel: Panel): Scales {
  const [left, bottom, right, top] = panel.place;
  const [x0, y0, x1, y1] = panel.window;
  const { height } = figure.size;
  return {
    x: (panel.x.isLog ? scaleLog : scaleLinear)([x0, x1], [left, right]),
    y: (panel.y.isLog ? scaleLog : scaleLinear)([y0, y1], [height - bottom, height - top]),
  };
}

/** From 0xTTRRGGBB, where TT is the transparency. */
export function cssColor(color: number): string {
  return `#${(((color << 8) | (255 - (color >>> 24))) >>> 0).toString(16).padStart(8, "0")}`;
}
