import { useComputed } from "@preact/signals";
import type { Editor } from "../state/editor";
import type { Pages } from "./pages";

const RESOLUTION = 500; // Marks that are closer than this share of the text are drawn as one.

/** A thin strip for the whole text: what is undecided, what is lit, and where the reader is. */
export function Overview({ editor, pages }: { editor: Editor; pages: Pages }) {
  const length = editor.text.value.tokens.length || 1;
  const scale = useComputed(() => RESOLUTION / (editor.text.value.tokens.length || 1));
  const row = (token: number, by = scale.value) => Math.floor(token * by);

  const undecided = useComputed(() => {
    const runs: [number, number][] = [];
    const by = scale.value;
    for (const { start } of editor.undecided.value) {
      const run = runs.at(-1);
      const y = row(start, by);
      if (run && y <= run[1] + 2) run[1] = y;
      else runs.push([y, y]);
    }
    return runs.map(([first, last]) => `M0 ${first}h1V${last + 2}H0z`).join("");
  });
  const lit = useComputed(() => {
    const rows = new Set(Array.from(editor.lit.value, ({ start }) => row(start)));
    return Array.from(rows, (y) => `M1.5 ${y + 1}H4`).join("");
  });
  const cursor = useComputed(() => `M0 ${row(editor.current.value?.start ?? 0) + 1}H4`);
  const screen = useComputed(() => {
    const [first, last] = pages.onScreen.value;
    return `M0 ${row(first)}H4V${row(last) + 2}H0z`;
  });

  const scroll = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    const strip = event.currentTarget as Element;
    const { top, height } = strip.getBoundingClientRect();
    const token = Math.floor(((event.clientY - top) / height) * length);
    strip.setPointerCapture(event.pointerId);
    pages.show(Math.min(Math.max(token, 0), length - 1));
  };

  return (
    <svg
      class="overview"
      viewBox={`0 0 4 ${RESOLUTION + 2}`}
      preserveAspectRatio="none"
      aria-hidden="true"
      onPointerDown={scroll}
      onPointerMove={scroll}
    >
      <path class="overview-screen" d={screen} />
      <path class="overview-undecided" d={undecided} />
      <path class="overview-lit" d={lit} />
      <path class="overview-cursor" d={cursor} />
    </svg>
  );
}
