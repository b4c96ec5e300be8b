/** A pair of texts: a click chooses an entity on its side, and lights those that are tied to it. */

export {};

const SIDES = ["first", "second"] as const;
type Side = (typeof SIDES)[number];

const ties = [...document.querySelectorAll<HTMLElement>("[data-first]")].map((row) => row.dataset);
const chooser = (side: Side) => document.querySelector<HTMLSelectElement>(`[name="${side}"]`);

function light(): void {
  for (const side of SIDES) {
    const other = side === "first" ? "second" : "first";
    const [chosen, opposite] = [chooser(side)?.value, chooser(other)?.value];
    const tied = new Set(ties.map((tie) => tie[side]));
    const lit = new Set(ties.filter((tie) => tie[other] === opposite).map((tie) => tie[side]));
    const mentions = document.querySelectorAll<HTMLElement>(`[data-side="${side}"] .mention`);
    for (const { classList, dataset } of mentions) {
      classList.toggle("tied", tied.has(dataset.entity));
      classList.toggle("lit", Boolean(opposite) && lit.has(dataset.entity));
      classList.toggle("chosen", dataset.entity === chosen);
    }
  }
}

document.querySelector(".parallel")?.addEventListener("click", ({ target }) => {
  const mention = (target as Element).closest<HTMLElement>(".mention");
  const select = chooser(mention?.closest("td")?.dataset.side as Side);
  if (!mention || !select) return;
  const entity = mention.dataset.entity ?? "";
  select.value = select.value === entity ? "" : entity;
  light();
});
document.querySelector(".tie-form")?.addEventListener("change", light);
light();
