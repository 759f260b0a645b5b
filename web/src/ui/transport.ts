// Play, pause, step, speed and the time slider, with their keys.
import type { Player } from "../player";
import { byId, onClick, setText } from "./dom";

export function connectTransport(player: Player): void {
  const { viewing } = player;
  const scrubber = byId<HTMLInputElement>("time");
  const speed = byId<HTMLSelectElement>("speed");
  onClick("play", () => player.playOrPause());
  onClick("rewind", () => player.view({ time: player.description?.start }));
  onClick("back", () => player.step(-1));
  onClick("forward", () => player.step(1));
  speed.onchange = () => player.view({ doublings: Number(speed.value) });
  scrubber.oninput = () => {
    const { start, end } = player.description ?? { start: 0, end: 0 };
    player.view({ isPlaying: false, time: start + scrubber.valueAsNumber * (end - start) });
  };

  player.on("viewing", () => {
    setText(byId("play"), viewing.isPlaying ? "Pause" : "Play");
    speed.value = String(viewing.doublings);
  });
  player.on("frame", ({ status }) => {
    const { start, end, pace } = player.description!;
    const places = Math.min(Math.max(2 - Math.floor(Math.log10(pace)), 0), 100);
    scrubber.valueAsNumber = end > start ? Math.max(viewing.time - start, 0) / (end - start) : 0;
    scrubber.ariaValueText = `t = ${status.time.toFixed(places)}`;
    setText(byId("clock"), scrubber.ariaValueText);
  });

  const keys: Record<string, () => void> = {
    " ": () => player.playOrPause(),
    ArrowLeft: () => player.step(-1),
    ArrowRight: () => player.step(1),
  };
  addEventListener("keydown", (event) => {
    if (event.target === document.body && keys[event.key]) {
      event.preventDefault();
      keys[event.key]!();
    }
  });
}
