import type { Editor } from "../state/editor";
import { mentionIdAt } from "./draw";

/** Such a click would decide the next mention unseen. Quick taps of a finger are each meant. */
export const endsDoubleClick = (event: MouseEvent): boolean =>
  event.detail > 1 && (event as PointerEvent).pointerType !== "touch";

/** Handlers for any element that holds `data-mention` elements. */
export function pointerHandlers(editor: Editor) {
  const mentionAt = (target: EventTarget | null) => editor.mention(mentionIdAt(target));
  const drawnAt = (event: Event) =>
    (event.target as Element).closest("[data-mention]:not(.unmarked)");

  /** Going again to where the cursor is goes one level out, so every nested mention is in reach. */
  const go = (element: Element) => {
    const here = element.closest(".current")?.parentElement?.closest("[data-mention]");
    editor.goTo(mentionAt(here ?? element));
  };

  return {
    onClick(event: MouseEvent) {
      const element = drawnAt(event);
      const mention = mentionAt(element);
      // The click that ends a drag over some words is no choice.
      if (!element || !mention || getSelection()?.isCollapsed === false) return;
      const selects = event.shiftKey || event.ctrlKey || event.metaKey;
      if (selects) editor.click(mention, "select");
      else if (event.altKey || editor.clickMode.value === "go") go(element);
      else if (!endsDoubleClick(event)) editor.click(mention, "choose");
    },
    onMouseDown(event: MouseEvent) {
      // Shift and quick repeats would otherwise select words.
      if (drawnAt(event) && (event.shiftKey || event.detail > 1)) event.preventDefault();
    },
    onContextMenu(event: MouseEvent) {
      const element = drawnAt(event);
      if (!element || getSelection()?.isCollapsed === false) return;
      event.preventDefault();
      go(element);
    },
    // Not `pointerover`: text that scrolls under a resting pointer is not being pointed at.
    onPointerMove(event: PointerEvent) {
      if (event.pointerType !== "touch") editor.pointed.value = mentionAt(drawnAt(event));
    },
    onPointerLeave() {
      editor.pointed.value = undefined;
    },
  };
}
