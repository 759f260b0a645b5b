// A figure on a canvas: the paper, then each panel's grid, layers, border, numbers, key and labels.
import { format } from "d3-format";
import type { Axis, Figure, Label, Panel, Size } from "../core/types";
import { paintLayer, usePen } from "./layers";
import { cssColor, scalesOf, type Scale, type Scales } from "./scales";

type Context = CanvasRenderingContext2D;

const FONT = "system-ui, sans-serif";

export function sizeOf(element: HTMLElement): Size {
  return {
    width: Math.max(element.clientWidth, 64),
    height: Math.max(element.clientHeight, 64),
    em: parseFloat(getComputedStyle(element).fontSize),
  };
}

function ticks(scale: Scale, axis: Axis): number[] {
  const count = (value: number) =>
    axis.isLog ? Math.log(value) / Math.log(axis.step) : value / axis.step;
  const [low, high] = scale.domain().map(count) as [number, number];
  const first = Math.ceil(low - 1e-9);
  const length = axis.step ? Math.floor(high + 1e-9) - first + 1 : 0;
  return Array.from({ length }, (_, i) =>
    axis.isLog ? axis.step ** (first + i) : axis.step * (first + i),
  );
}

function line(context: Context, ...[x0, y0, x1, y1]: [number, number, number, number]): void {
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
  context.stroke();
}

function paintKey(context: Context, figure: Figure, panel: Panel): void {
  const size = panel.numberSize;
  const side = panel.hasKeyAtLeft ? 1 : -1;
  const edge = panel.place[panel.hasKeyAtLeft ? 0 : 2] + 0.6 * size * side;
  context.textAlign = panel.hasKeyAtLeft ? "left" : "right";
  for (const [row, layer] of panel.layers.filter(({ legend }) => legend).entries()) {
    const y = figure.size.height - panel.place[3] + (0.9 + 1.25 * row) * size;
    const isStroke = layer.mark === "line" || layer.mark === "dashes";
    usePen(context, isStroke ? layer : { ...layer, size: 0.7 * size });
    context.strokeStyle = cssColor(layer.color);
    const middle = edge + 0.8 * size * side;
    const reach = isStroke ? 0.8 * size : 0.01;
    line(context, middle - reach, y, middle + reach, y);
    context.fillStyle = cssColor(figure.theme.ink);
    context.fillText(layer.legend!, edge + 2 * size * side, y);
  }
}

function paintLabel(context: Context, figure: Figure, label: Label, { x, y }: Scales): void {
  const [atX, atY] = label.at;
  context.save();
  if (label.isOnCanvas) {
    context.translate(atX, figure.size.height - atY);
  } else {
    context.translate(x(atX), y(atY));
  }
  context.rotate(label.isUpright ? -Math.PI / 2 : 0);
  context.font = `${label.isBold ? "bold " : ""}${label.size}px ${FONT}`;
  context.textAlign = label.alignment;
  if (label.isBoxed) {
    const { width } = context.measureText(label.text);
    const left = -width * { left: 0, center: 0.5, right: 1 }[label.alignment];
    context.fillStyle = cssColor(figure.theme.labelPatch);
    context.fillRect(left - 2, -0.6 * label.size, width + 4, 1.2 * label.size);
  }
  context.fillStyle = cssColor(label.color);
  context.fillText(label.text, 0, 0);
  context.restore();
}

function paintPanel(context: Context, figure: Figure, panel: Panel): void {
  const scales = scalesOf(figure, panel);
  const { x, y } = scales;
  const [left, right] = x.range() as [number, number];
  const [bottom, top] = y.range() as [number, number];
  const [xTicks, yTicks] = [ticks(x, panel.x), ticks(y, panel.y)];
  context.setLineDash([]);
  context.lineWidth = panel.ruleWidth;
  if (panel.axes === "chart") {
    context.strokeStyle = cssColor(figure.theme.rule);
    xTicks.forEach((tick) => line(context, x(tick), bottom, x(tick), top));
    yTicks.forEach((tick) => line(context, left, y(tick), right, y(tick)));
  }

  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  panel.layers.forEach((layer) => paintLayer(context, figure, layer, scales));
  context.restore();

  context.strokeStyle = cssColor(figure.theme.border);
  if (panel.axes === "chart") {
    line(context, left, top, left, bottom);
    line(context, left, bottom, right, bottom);
  } else if (panel.axes !== "none") {
    context.strokeRect(left, top, right - left, bottom - top);
  }

  const size = panel.numberSize;
  const written = (tick: number, axis: Axis) => format(`.${axis.digits}~g`)(tick);
  context.font = `${size}px ${FONT}`;
  context.fillStyle = cssColor(figure.theme.faintInk);
  context.textAlign = "center";
  xTicks.forEach((tick) => context.fillText(written(tick, panel.x), x(tick), bottom + size));
  context.textAlign = "right";
  yTicks.forEach((tick) => context.fillText(written(tick, panel.y), left - size / 2, y(tick)));
  paintKey(context, figure, panel);
  panel.labels.forEach((label) => paintLabel(context, figure, label, scales));
}

export function paint(canvas: HTMLCanvasElement, figure: Figure, density = devicePixelRatio): void {
  const { width, height } = figure.size;
  const [columns, rows] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  const context = canvas.getContext("2d", { alpha: false })!;
  context.setTransform(columns / width, 0, 0, rows / height, 0, 0);
  context.lineCap = context.lineJoin = "round";
  context.textBaseline = "middle";
  context.fillStyle = cssColor(figure.theme.paper);
  context.fillRect(0, 0, width, height);
  figure.panels.forEach((panel) => paintPanel(context, figure, panel));
}
