// Shows each frame: the rooms, the charts, the numbers and any message.
import type { Frame } from "../core/runner";
import { paint, sizeOf } from "../draw/paint";
import type { Player } from "../player";
import { noticeOf } from "../scene/document";
import { byId, create, onClick, setText } from "./dom";

function showNumbers({ status }: Frame): void {
  const list = byId("numbers");
  if (list.childElementCount !== status.readouts.length) {
    list.replaceChildren(
      ...status.readouts.map(() => create("div", {}, create("dt"), create("dd"))),
    );
  }
  status.readouts.forEach(({ name, value }, i) => {
    setText(list.children[i]!.children[0]!, name);
    setText(list.children[i]!.children[1]!, value);
  });
}

export function connectDisplay(player: Player): void {
  const rooms = [byId<HTMLCanvasElement>("room"), byId<HTMLCanvasElement>("still-room")];
  let charts: HTMLCanvasElement[] = [];
  const unseen = new WeakSet<Element>();
  const sight = new IntersectionObserver((entries) => {
    entries.forEach(({ target, isIntersecting }) =>
      unseen[isIntersecting ? "delete" : "add"](target),
    );
    player.view();
  });
  new ResizeObserver(() => player.view()).observe(rooms[0]!);
  player.layout = () => ({
    room: sizeOf(rooms[0]!),
    charts: charts.map((chart) => (unseen.has(chart) ? null : sizeOf(chart))),
  });

  player.on(
    "opened",
    ({ title, chartCount, wallsMove, window: [left, bottom, right, top] }, change) => {
      document.title = `${title} – Carom`;
      setText(byId("title"), title);
      setText(byId("notice"), noticeOf(player.scene!.text));
      byId("stage").classList.toggle("paired", wallsMove && player.viewing.withStillRoom);
      if (change === "load") {
        byId("stage").style.setProperty("--shape", String((right - left) / (top - bottom)));
      }
      if (charts.length !== chartCount) {
        sight.disconnect();
        charts = Array.from({ length: chartCount }, () => create("canvas", { role: "img" }));
        charts.forEach((chart) => sight.observe(chart));
        byId("charts").replaceChildren(...charts);
      }
    },
  );

  player.on("frame", (frame) => {
    frame.rooms.forEach((figure, i) => paint(rooms[i]!, figure));
    frame.charts.forEach((figure, i) => {
      if (figure && charts[i]) {
        paint(charts[i], figure);
        charts[i].ariaLabel = figure.panels[0]?.title ?? "chart";
      }
    });
    showNumbers(frame);
    const { ending } = frame.status;
    const waiting = `Finding where each ball lands: ${Math.floor(100 * frame.surveyed)}%`;
    setText(byId("state"), frame.surveyed < 1 ? waiting : ending ? `The run ends: ${ending}` : "");
  });

  player.on("mistake", (message) => setText(byId("mistake"), message ?? ""));
  player.on("slow", (isSlow) => (byId("stop").hidden = !isSlow));
  onClick("stop", () => player.stop());
}
