// The scene being worked on, with its earlier and undone versions.
import type { Library } from "../core/library";
import type { SceneFile, Setting } from "../core/types";

const MOST_VERSIONS = 100;

export interface Versions {
  scenes: SceneFile[];
  present: number;
}

/** `load` is another scene altogether, and `edit` a change to this one. */
export type Change = "load" | "edit";

export class SceneDocument {
  private readonly listeners: ((change: Change) => void)[] = [];
  private gesture?: object;

  constructor(
    private readonly library: Library,
    readonly versions: Versions,
  ) {}

  get scene(): SceneFile {
    return this.versions.scenes[this.versions.present]!;
  }

  listen(listener: (change: Change) => void): void {
    this.listeners.push(listener);
  }

  /** Changes in a row with the same `gesture` are undone together. */
  replace(scene: SceneFile, change: Change, gesture?: object): void {
    const { scenes, present } = this.versions;
    scenes.length = gesture && gesture === this.gesture ? present : present + 1;
    scenes.push(scene);
    scenes.splice(0, scenes.length - MOST_VERSIONS);
    this.versions.present = scenes.length - 1;
    this.gesture = gesture;
    this.listeners.forEach((listener) => listener(change));
  }

  set(settings: Setting[], gesture?: object, base = this.scene): void {
    this.replace(this.library.edit(base, settings), "edit", gesture);
  }

  canGo(step: -1 | 1): boolean {
    return this.versions.present + step in this.versions.scenes;
  }

  /** Undoes or redoes. */
  go(step: -1 | 1): void {
    if (this.canGo(step)) {
      const { name } = this.scene;
      this.versions.present += step;
      this.gesture = undefined;
      this.listeners.forEach((listener) => listener(name === this.scene.name ? "edit" : "load"));
    }
  }
}

/** The comment that opens a scene, without its lines on the command line. */
export function noticeOf(text: string): string {
  const lines = /^(#.*\r?\n)*/.exec(text.trimStart())![0].split(/\r?\n/);
  const words = lines
    .filter((line) => !line.includes("$schema"))
    .map((line) => line.slice(1).trim());
  const sentences = words.join(" ").split(/(?<=[.?!])\s+/);
  return sentences
    .filter((sentence) => !/--\w|\bcarom \w/.test(sentence))
    .join(" ")
    .trim();
}
