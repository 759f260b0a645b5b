// The scene's text, with a mistake marked at its line.
import { defaultKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Player } from "../player";
import type { SceneDocument } from "../scene/document";
import { byId, setText } from "./dom";

/** Typing after this long a pause is undone by itself. */
const PAUSE_MILLISECONDS = 1000;

export function connectEditor(player: Player, document: SceneDocument): void {
  let typing = { last: 0 };
  const view = new EditorView({
    parent: byId("editor"),
    doc: document.scene.text,
    extensions: [
      lineNumbers(),
      lintGutter(),
      yaml(),
      syntaxHighlighting(classHighlighter),
      keymap.of(defaultKeymap),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Scene text" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && !state.doc.eq(state.toText(document.scene.text))) {
          typing = Date.now() - typing.last < PAUSE_MILLISECONDS ? typing : { last: 0 };
          typing.last = Date.now();
          document.replace({ ...document.scene, text: state.doc.toString() }, "edit", typing);
        }
      }),
    ],
  });

  document.listen(() => {
    const { doc, selection } = view.state;
    const text = view.state.toText(document.scene.text);
    if (!doc.eq(text)) {
      const anchor = Math.min(selection.main.head, text.length);
      view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, selection: { anchor } });
    }
  });

  player.on("mistake", (message) => {
    const { doc } = view.state;
    const place = `${document.scene.name}:`;
    const number = message?.startsWith(place) ? parseInt(message.slice(place.length)) : NaN;
    const marks: Diagnostic[] = [];
    if (message && number > 0) {
      const { from, to } = doc.line(Math.min(number, doc.lines));
      marks.push({ from, to, severity: "error", message });
    }
    view.dispatch(setDiagnostics(view.state, marks));
    setText(byId("editor-mistake"), message ?? "");
  });
}
