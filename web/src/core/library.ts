// Calling the C library: texts, errors and files.
import type { Figure, Raster, SceneFile, Setting, Size } from "./types";

interface Emscripten {
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAP32: Int32Array;
  UTF8ToString(address: number): string;
  allocateUTF8(text: string): number;
  FS: {
    analyzePath(path: string): { exists: boolean };
    mkdir(path: string): void;
    mkdirTree(path: string): void;
    rmdir(path: string): void;
    chdir(path: string): void;
    writeFile(path: string, data: string | Uint8Array): void;
    unlink(path: string): void;
  };
  [exported: `_${string}`]: (...values: number[]) => number;
}

export type Glue = (options: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance) => void,
  ): object;
}) => Promise<Emscripten>;

type Argument = number | boolean | string;

/** A figure as JSON has addresses in place of its arrays. */
interface FigureText extends Omit<Figure, "size" | "points" | "images"> {
  points: [address: number, bytes: number];
  images: (Omit<Raster, "levels" | "palette"> & { levels: number; palette: number })[];
}

/** Deep enough for a table named as `../../tables/room.csv`. */
const FOLDER = "/a/b/c/d/e/f/g/h";

export class Library {
  private readonly error: number;

  private constructor(private readonly module: Emscripten) {
    this.error = this.call("web_error_create");
    module.FS.mkdirTree(FOLDER);
    module.FS.chdir(FOLDER);
  }

  static async load(glue: Glue, code: WebAssembly.Module): Promise<Library> {
    const module = await glue({
      instantiateWasm: (imports, done) => WebAssembly.instantiate(code, imports).then(done),
    });
    return new Library(module);
  }

  call(name: string, ...values: Argument[]): number {
    const numbers = values.map((value) =>
      typeof value === "string" ? this.module.allocateUTF8(value) : Number(value),
    );
    const result = this.module[`_${name}`]!(...numbers);
    numbers.forEach((number, i) => typeof values[i] === "string" && this.module._free!(number));
    return result;
  }

  /** For a function that ends with a carom_error, and gives false or NULL on failure. */
  check(name: string, ...values: Argument[]): number {
    const result = this.call(name, ...values, this.error);
    if (!result) {
      throw new Error(this.lastError().message);
    }
    return result;
  }

  lastError(): { status: number; message: string } {
    return {
      status: this.module.HEAP32[this.error / 4]!,
      message: this.module.UTF8ToString(this.error + 4),
    };
  }

  /** The same, for one that gives a text to free. */
  text(name: string, ...values: Argument[]): string {
    const address = this.check(name, ...values);
    const text = this.module.UTF8ToString(address);
    this.call("free", address);
    return text;
  }

  json<T>(name: string, ...values: Argument[]): T {
    return JSON.parse(this.text(name, ...values)) as T;
  }

  /** `values` are followed by the size. */
  figure(name: string, size: Size, ...values: Argument[]): Figure {
    const made = this.json<FigureText>(name, ...values, size.width, size.height, size.em);
    const bytes = (from: number, count: number) => this.module.HEAPU8.slice(from, from + count);
    const images = made.images.map((image) => ({
      ...image,
      levels: bytes(image.levels, image.columns * image.rows),
      palette: new Uint32Array(bytes(image.palette, 256 * 4).buffer),
    }));
    return { ...made, size, points: bytes(...made.points).buffer, images };
  }

  /** With its folders, unless it is there already. `undo` gains what takes each away again. */
  private addFile(path: string, bytes: Uint8Array, undo: (() => void)[]): void {
    const { FS } = this.module;
    const refusal = new Error(`The page cannot hold a file named "${path}".`);
    // Emscripten keeps a folder in a plain object, from which that name cannot be removed.
    if (path.split("/").includes("__proto__")) {
      throw refusal;
    }
    try {
      for (const { index } of path.matchAll(/(?<=.)\//gs)) {
        const folder = path.slice(0, index);
        if (!FS.analyzePath(folder).exists) {
          FS.mkdir(folder);
          undo.push(() => FS.rmdir(folder));
        }
      }
      if (!FS.analyzePath(path).exists) {
        FS.writeFile(path, bytes);
        undo.push(() => FS.unlink(path));
      }
    } catch {
      throw refusal;
    }
  }

  /** The scene's files exist for as long as `use` has its draft. */
  withDraft<T>(scene: SceneFile, settings: Setting[], use: (draft: number) => T): T {
    const undo: (() => void)[] = [];
    let draft = 0;
    try {
      Object.entries(scene.files).forEach(([path, bytes]) => this.addFile(path, bytes, undo));
      draft = this.check("carom_draft_parse", scene.text, scene.name);
      for (const [key, value] of settings) {
        this.check("carom_draft_set", draft, key, value);
      }
      return use(draft);
    } finally {
      this.call("carom_draft_destroy", draft);
      undo.reverse().forEach((remove) => remove());
    }
  }

  /** The scene with other values. The rest of its text stays as it was typed. */
  edit(scene: SceneFile, settings: Setting[]): SceneFile {
    const text = this.withDraft({ ...scene, files: {} }, settings, (draft) =>
      this.text("web_draft_text", draft),
    );
    return { ...scene, text };
  }
}
