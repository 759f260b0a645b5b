// A layer's marks, on a canvas.
import type { Figure, Layer, Raster } from "../core/types";
import { cssColor, type Scales } from "./scales";

type Context = CanvasRenderingContext2D;

// A plot_point is x, y and radius as doubles, then its colour and whether it begins a line.
const DOUBLES = 4;
const WORDS = 8;
const COLOR = 6;
const IS_OUTSET = 7;

/** Strokes or fills at each change of colour, and each polygon by itself. */
function paintJoined(context: Context, figure: Figure, layer: Layer, { x, y }: Scales): void {
  const doubles = new Float64Array(figure.points);
  const words = new Uint32Array(figure.points);
  const isArea = layer.mark === "area";
  const finish = () => (isArea ? context.fill() : context.stroke());
  let [color, lastX, lastY] = [-1, 0, 0];
  context.fillStyle = cssColor(layer.color);
  context.beginPath();
  for (let i = layer.first; i < layer.first + layer.count; i++) {
    const isOutset = (words[i * WORDS + IS_OUTSET]! & 0xff) !== 0;
    if (isArea ? isOutset : !isOutset && words[i * WORDS + COLOR] !== color) {
      finish();
      color = words[i * WORDS + COLOR]!;
      context.strokeStyle = cssColor(color);
      context.beginPath();
      context.moveTo(lastX, lastY);
    }
    [lastX, lastY] = [x(doubles[i * DOUBLES]!), y(doubles[i * DOUBLES + 1]!)];
    context[isOutset ? "moveTo" : "lineTo"](lastX, lastY);
  }
  finish();
}

function paintRound(context: Context, figure: Figure, layer: Layer, { x, y }: Scales): void {
  const doubles = new Float64Array(figure.points);
  const words = new Uint32Array(figure.points);
  const hasRadii = layer.mark === "disc" || layer.mark === "circle";
  const isFilled = layer.mark === "disc" || layer.mark === "dot";
  const pixelsAUnit = x(1) - x(0);
  context.lineWidth = layer.mark === "ring" ? layer.size / 5 : layer.size;
  for (let i = layer.first, color = -1; i < layer.first + layer.count; i++) {
    if (words[i * WORDS + COLOR] !== color) {
      color = words[i * WORDS + COLOR]!;
      context[isFilled ? "fillStyle" : "strokeStyle"] = cssColor(color);
    }
    const radius = hasRadii ? doubles[i * DOUBLES + 2]! * pixelsAUnit : layer.size / 2;
    context.beginPath();
    context.arc(x(doubles[i * DOUBLES]!), y(doubles[i * DOUBLES + 1]!), radius, 0, 2 * Math.PI);
    context[isFilled ? "fill" : "stroke"]();
  }
}

function paintImage(context: Context, image: Raster, { x, y }: Scales): void {
  const pixels = new ImageData(image.columns, image.rows);
  const view = new DataView(pixels.data.buffer);
  image.levels.forEach((level, i) => {
    view.setUint32(4 * i, level ? (image.palette[level]! << 8) | 255 : 0);
  });
  const cells = new OffscreenCanvas(image.columns, image.rows);
  cells.getContext("2d")!.putImageData(pixels, 0, 0);
  const [left, bottom, right, top] = image.window;
  context.save();
  context.transform(x(right) - x(left), 0, 0, y(top) - y(bottom), x(left), y(bottom));
  context.drawImage(cells, 0, 0, 1, 1);
  context.restore();
}

export function usePen(context: Context, layer: Layer): void {
  context.lineWidth = layer.size;
  context.setLineDash(layer.mark === "dashes" ? [4 * layer.size + 2, 3 * layer.size + 2] : []);
}

export function paintLayer(context: Context, figure: Figure, layer: Layer, scales: Scales): void {
  usePen(context, layer);
  switch (layer.mark) {
    case "line":
    case "dashes":
    case "area":
      return paintJoined(context, figure, layer, scales);
    case "dot":
    case "ring":
    case "disc":
    case "circle":
      return paintRound(context, figure, layer, scales);
    case "image":
      return paintImage(context, figure.images[layer.first]!, scales);
  }
}
