import type { Editor } from "../state/editor";
import { storageKey } from "./store";

/** Brings a reload back to the same mention, unless the log or the markables have since grown. */
export function keepPlace(editor: Editor, logLength: number): void {
  const key = storageKey(editor.assignment);
  let length = logLength;
  const newest = editor.assignment.mentions.reduce((highest, { id }) => Math.max(highest, id), 0);
  const remember = () =>
    localStorage.setItem(key, JSON.stringify([length, newest, editor.cursor.value]));
  try {
    const [lengthThen, newestThen, cursor] = JSON.parse(localStorage.getItem(key) ?? "[]");
    if (lengthThen === length && newestThen === newest) editor.goTo(editor.mention(cursor));
    remember();
  } catch {
    return; // Storage is off or full, and the log alone gives a good place.
  }
  editor.listeners.push((action) => {
    length += action.length;
  });
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", remember);
}
