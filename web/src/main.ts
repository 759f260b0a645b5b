// Starts the core, chooses the first scene, and connects the parts of the page.
import glue from "built:glue";
import { packedCore } from "built:page";
import { Library } from "./core/library";
import { Remote } from "./core/remote";
import type { Example, SceneFile } from "./core/types";
import { Player, type Viewing } from "./player";
import { SceneDocument, type Versions } from "./scene/document";
import { fromBase64, inflated, sceneFromJson, sceneFromHash } from "./scene/packing";
import { connectDisplay } from "./ui/display";
import { byId, onClick, telling, toast } from "./ui/dom";
import { Dragging } from "./ui/dragging";
import { connectEditor } from "./ui/editor";
import { connectExperiments } from "./ui/experiments";
import { connectFiles } from "./ui/files";
import { connectGallery, sceneOf } from "./ui/gallery";
import { connectSection } from "./ui/section";
import { connectSliders } from "./ui/sliders";
import { Stage } from "./ui/stage";
import { connectTools } from "./ui/tools";
import { connectTransport } from "./ui/transport";

/** Kept in the tab's history entry, which outlasts a reload. */
interface Saved {
  versions: Versions;
  viewing: Viewing;
}

async function firstScene(usual: SceneFile): Promise<SceneFile> {
  const lesson = byId("lesson").textContent;
  const own = lesson ? sceneFromJson(lesson) : usual;
  if (location.hash.length < 2) {
    return own;
  }
  return sceneFromHash(location.hash).catch((error: Error) => {
    toast(error.message);
    return own;
  });
}

function connectHistory(scenes: SceneDocument, viewing: Viewing): void {
  const show = () => {
    byId<HTMLButtonElement>("undo").disabled = !scenes.canGo(-1);
    byId<HTMLButtonElement>("redo").disabled = !scenes.canGo(1);
  };
  // Browsers limit how often an entry may be replaced. The address loses an outdated link.
  const save = () => {
    const address = scenes.versions.scenes.length > 1 ? location.href.split("#")[0] : undefined;
    history.replaceState({ versions: scenes.versions, viewing } satisfies Saved, "", address);
  };
  let timer = 0;
  show();
  scenes.listen(() => {
    show();
    clearTimeout(timer);
    timer = window.setTimeout(save, 400);
  });
  addEventListener("beforeunload", save);
  document.addEventListener("visibilitychange", save);
  onClick("undo", () => scenes.go(-1));
  onClick("redo", () => scenes.go(1));
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      event.preventDefault();
      scenes.go(key === "y" || event.shiftKey ? 1 : -1);
    }
  });
  onhashchange = telling(async () => {
    if (location.hash.length > 1) {
      scenes.replace(await sceneFromHash(location.hash), "load");
    }
  });
}

async function start(): Promise<void> {
  const core = await inflated(fromBase64(packedCore));
  const code = await WebAssembly.compile(await core.arrayBuffer());
  const library = await Library.load(glue, code);
  const { examples } = library.json<{ examples: Example[] }>("web_examples");
  const example = (name: string) => sceneOf(examples.find((each) => each.name === name)!);
  const { versions, viewing } = (history.state as Saved | null) ?? {
    versions: { scenes: [await firstScene(example("rotating-octagon"))], present: 0 },
    viewing: {
      time: -Number.MAX_VALUE,
      isPlaying: true,
      doublings: 0,
      coloring: "auto" as const,
      withStillRoom: false,
      isDark: matchMedia("(prefers-color-scheme: dark)").matches,
    },
  };
  const scenes = new SceneDocument(library, versions);
  const player = new Player(new Remote(code), scenes, viewing);
  const stage = new Stage(player, scenes);
  connectDisplay(player);
  connectTransport(player);
  connectSliders(player, scenes);
  new Dragging(stage);
  connectTools(stage);
  connectExperiments(player, scenes, example("bound-state"));
  connectSection(player, scenes, new Remote(code));
  connectGallery(player, scenes, new Remote(code), examples);
  connectFiles(player, scenes, new Remote(code));
  connectEditor(player, scenes);
  connectHistory(scenes, viewing);

  onClick("theme", () => player.view({ isDark: !viewing.isDark }));
  onClick("about", () => byId<HTMLDialogElement>("about-dialog").showModal());
  player.on("viewing", () => {
    document.documentElement.classList.toggle("dark", viewing.isDark);
    byId("theme").textContent = viewing.isDark ? "Light" : "Dark";
  });
  player.view();
}

start().catch((error: Error) => {
  byId("mistake").textContent = `Carom cannot start in this browser: ${error.message}`;
});
