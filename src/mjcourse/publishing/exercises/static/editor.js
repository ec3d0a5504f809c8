// CodeMirror, set up for Python. Its colours are in exercise.css, so that they follow the theme.

const MODULES = [
  "codemirror-state",
  "codemirror-view",
  "codemirror-commands",
  "codemirror-language",
  "codemirror-lang-python",
  "lezer-highlight",
];
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

/** `onEdit` gets the new text, the text that the edit removed, and whether it was a paste. */
export async function createEditor(runtime, parent, { onEdit, onCheck }) {
  const [{ EditorState }, view, commands, language, python, highlight] = await Promise.all(
    MODULES.map((name) => import(new URL(`${name}.js`, runtime))),
  );
  const { EditorView } = view;
  const extensions = [
    view.lineNumbers(),
    view.highlightSpecialChars(),
    commands.history(),
    language.indentUnit.of("    "),
    language.indentOnInput(),
    language.bracketMatching(),
    language.syntaxHighlighting(highlight.classHighlighter),
    python.pythonLanguage,
    view.keymap.of([
      { key: "Mod-Enter", run: () => (onCheck(), true) },
      { key: "Ctrl-Enter", run: () => (onCheck(), true) },
      commands.indentWithTab,
      ...commands.defaultKeymap,
      ...commands.historyKeymap,
    ]),
    EditorView.contentAttributes.of({
      "aria-label": "Your starter.py",
      "aria-describedby": "mjc-exercise-keys",
      tabindex: 0,
    }),
    EditorView.updateListener.of((update) => {
      if (!update.docChanged) return;
      const isPaste = update.transactions.some((one) => one.isUserEvent("input.paste"));
      onEdit(update.state.doc.toString(), removedBy(update), isPaste);
    }),
  ];
  const editor = new EditorView({ parent, extensions });
  // Sphinx takes “/” and the arrows for its own shortcuts, unless they are typed in a form's field.
  parent.addEventListener("keydown", (event) => event.stopPropagation());
  letTabLeaveAfterEscape(editor, parent);

  return {
    focusAtTop() {
      editor.focus();
      editor.dispatch({ selection: { anchor: 0 } });
      editor.scrollDOM.scrollTop = 0;
    },
    /** Replace the text, and forget the steps of Undo, which only fit the text that they made. */
    show(text) {
      if (text === editor.state.doc.toString()) return;
      editor.setState(EditorState.create({ doc: text, extensions }));
    },
  };
}

function removedBy({ changes, startState }) {
  let removed = "";
  changes.iterChangedRanges((from, to) => (removed += startState.sliceDoc(from, to)));
  return removed;
}

/** CodeMirror's own way out lasts two seconds, and fails if Escape had a selection to clear. */
function letTabLeaveAfterEscape(editor, parent) {
  let isLeaving = false;
  const beforeCodeMirror = { capture: true };
  parent.addEventListener(
    "keydown",
    ({ key }) => {
      if (key === "Tab") editor.setTabFocusMode(isLeaving);
      if (!MODIFIERS.includes(key)) isLeaving = key === "Escape";
    },
    beforeCodeMirror,
  );
  parent.addEventListener("pointerdown", () => (isLeaving = false));
}
