// Packs the WebAssembly core, the scripts, the style and the licences into build/web/carom.html.
import { build, type Plugin } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

const OUT = "../build/web";
const MOST_BYTES = 2_500_000;
const C_LICENCES = {
  GSL: `${OUT}/sources/gsl/COPYING`,
  LibYAML: `${OUT}/sources/libyaml/License`,
  Expat: `${OUT}/sources/expat/expat/COPYING`,
  Jansson: `${OUT}/sources/jansson/LICENSE`,
  "Emscripten's runtime, with musl": "/usr/share/doc/emscripten/copyright",
};

const read = (path: string) => readFileSync(path, "utf8");
const packages = new Set<string>();

/** `modules` are the texts of the imports that src/built.d.ts declares. */
async function bundle(entry: string, modules: Record<string, string> = {}): Promise<string> {
  const texts: Record<string, string> = { "built:glue": read(`${OUT}/core/core.js`), ...modules };
  const built: Plugin = {
    name: "built",
    setup(hooks) {
      hooks.onResolve({ filter: /^built:/ }, ({ path }) => ({ path, namespace: "built" }));
      hooks.onLoad({ filter: /./, namespace: "built" }, ({ path }) => ({ contents: texts[path] }));
    },
  };
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    plugins: [built],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    target: "es2022",
  });
  for (const [path, { bytesInOutput }] of Object.entries(
    Object.values(metafile.outputs)[0]!.inputs,
  )) {
    const name = /node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1];
    if (name && bytesInOutput > 0) {
      packages.add(name);
    }
  }
  return outputFiles[0]!.text;
}

function licences(): string {
  const scripts = [...packages].sort().map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
    return [name, `node_modules/${name}/${file}`] as const;
  });
  const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return [...Object.entries(C_LICENCES), ...scripts]
    .map(
      ([name, path]) =>
        `<details><summary>${name}</summary><pre>${escaped(read(path))}</pre></details>`,
    )
    .join("\n");
}

const constants = {
  packedCore: deflateSync(readFileSync(`${OUT}/core/core.wasm`), { level: 9 }).toString("base64"),
  workerCode: await bundle("src/core/worker.ts"),
};
const exported = Object.entries(constants).map(
  ([name, value]) => `export const ${name} = ${JSON.stringify(value)};`,
);
const script = await bundle("src/main.ts", { "built:page": exported.join("\n") });
const parts: Record<string, string> = {
  "{{hash}}": `sha256-${createHash("sha256").update(script).digest("base64")}`,
  "{{version}}": /project\(carom VERSION (\S+)/.exec(read("../CMakeLists.txt"))![1]!,
  "<!--style-->": `<style>${await bundle("src/page.css")}</style>`,
  "<!--libraries-->": licences(),
  "<!--script-->": `<script>${script}</script>`,
};
const page = Buffer.from(
  read("src/page.html").replace(/{{\w+}}|<!--\w+-->/g, (mark) => parts[mark]!),
);
if (page.length > MOST_BYTES) {
  throw new Error(`the page has ${page.length} bytes, past the limit of ${MOST_BYTES}`);
}
writeFileSync(`${OUT}/carom.html.part`, page);
renameSync(`${OUT}/carom.html.part`, `${OUT}/carom.html`);
console.log(`build/web/carom.html has ${Math.round(page.length / 1000)} kB.`);
