import type { Mention } from "../state/assignment";
import type { Editor } from "../state/editor";
import type { Appearance } from "../state/extension";

/** Gathers how a mention should look from the editor and all its extensions. */
export function looks(editor: Editor): (mention: Mention) => Required<Appearance> {
  const { plain, shows } = editor.view.value;
  const current = editor.current.value;
  const pointed = editor.pointed.value;
  const selection = editor.selection.value;
  const lit = editor.lit.value;
  const painters = editor.having("appearance");
  return (mention) => {
    if (plain || (mention !== current && shows?.(mention) === false)) {
      return { classes: "unmarked", cap: null };
    }
    let classes = mention === current ? "current" : "";
    let cap: Appearance["cap"] = null;
    if (mention === pointed) classes += " pointed";
    if (selection.has(mention)) classes += " selected";
    if (lit.has(mention)) classes += " lit";
    for (const painter of painters) {
      const appearance = painter.appearance(mention);
      if (appearance?.classes) classes += ` ${appearance.classes}`;
      if (appearance?.cap !== undefined) cap = appearance.cap;
    }
    return { classes, cap };
  };
}
