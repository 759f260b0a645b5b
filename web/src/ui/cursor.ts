// Choosing a place on a picture: by a click, or by the arrow keys and Enter.
import type { Point } from "../core/types";
import { create, telling } from "./dom";
import { keyStep, pixelOf, putAt } from "./stage";

export function choosePlaces(area: HTMLElement, choose: (pixel: Point) => unknown): void {
  const cross = create("div", { className: "cross" });
  let pixel: Point = [0, 0];
  const moveTo = ([x, y]: Point) => {
    const within = (value: number, most: number) => Math.min(Math.max(value, 0), most);
    putAt(cross, (pixel = [within(x, area.clientWidth), within(y, area.clientHeight)]));
  };
  area.append(cross);
  area.onfocus = () => moveTo([area.clientWidth / 2, area.clientHeight / 2]);
  area.onclick = telling((event: MouseEvent) => {
    moveTo(pixelOf(event, area));
    return choose(pixel);
  });
  area.onkeydown = telling((event: KeyboardEvent) => {
    const step = keyStep(event);
    if (step) {
      event.preventDefault();
      moveTo([pixel[0] + step[0], pixel[1] + step[1]]);
    }
    return event.key === "Enter" && choose(pixel);
  });
}
