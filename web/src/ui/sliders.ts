// A slider for each of the scene's controls.
import { scaleLinear, scaleLog } from "d3-scale";
import type { Control } from "../core/types";
import type { Player } from "../player";
import type { SceneDocument } from "../scene/document";
import { byId, create, telling } from "./dom";

const STEPS = 200;

interface Slider {
  control: Control;
  row: HTMLElement;
  show(value: number): void;
}

function slider(control: Control, document: SceneDocument): Slider {
  const { key, label, from, to, isWhole, before, after } = control;
  const steps = isWhole ? to - from : STEPS;
  const scale = (control.isLog ? scaleLog : scaleLinear)([from, to], [0, steps]);
  const input = create("input", { type: "range", max: String(steps), ariaLabel: label });
  const output = create("span", { className: "value" });
  const write = (value: number) =>
    (input.ariaValueText = output.textContent = String(+value.toPrecision(isWhole ? 12 : 4)));
  let gesture = {};
  input.oninput = telling(() => {
    // Rounded through the range, so that its middle comes out as exactly 0.
    const exact = scale.invert(input.valueAsNumber);
    const value = isWhole ? Math.round(exact) : +(exact + to - to).toPrecision(3);
    write(value);
    document.set([[key, `${before}${value}${after}`.replace("--", "")]], gesture);
  });
  input.onchange = () => (gesture = {});
  return {
    control,
    row: create("label", {}, create("span", {}, label), output, input),
    show(value) {
      write(value);
      input.valueAsNumber = scale(value);
    },
  };
}

export function connectSliders(player: Player, document: SceneDocument): void {
  let sliders: Slider[] = [];
  player.on("opened", ({ controls }, change) => {
    if (player.scene !== document.scene) {
      return; // a slider has moved on since
    }
    // A range follows from the value, so an old slider is kept while it serves.
    const kept = change === "edit" ? sliders : [];
    const next = controls.map((control) => {
      const serves = ({ control: { key, label, from, to } }: Slider) =>
        key === control.key &&
        label === control.label &&
        from <= control.value &&
        control.value <= to;
      const made = kept.find(serves) ?? slider(control, document);
      made.show(control.value);
      return made;
    });
    const list = byId("sliders");
    sliders.filter((old) => !next.includes(old)).forEach(({ row }) => row.remove());
    next.forEach(
      ({ row }, i) => list.children[i] === row || list.insertBefore(row, list.children[i] ?? null),
    );
    sliders = next;
  });
}
