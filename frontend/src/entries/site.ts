/** Behaviours that any page asks for with a data attribute, since no page may hold a script. */
import { askToConfirm } from "../site/confirm";
import { copyToClipboard } from "../site/copy";
import { watchJob } from "../site/job";

for (const element of document.querySelectorAll<HTMLElement>("[data-job]")) void watchJob(element);

document.addEventListener("submit", askToConfirm);

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const copy = target.closest<HTMLElement>("[data-copy]");
  if (copy) void copyToClipboard(copy);
  const dialog = document.getElementById(
    target.closest<HTMLElement>("[data-open]")?.dataset.open ?? "",
  );
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
  target.closest("[data-close]")?.closest("dialog")?.close();
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof Element)
    target.closest<HTMLFormElement>("form[data-autosubmit]")?.requestSubmit();
});

// On a narrow screen the navigation is one scrolling row.
const nav = document.querySelector(".project-nav");
const here = nav?.querySelector<HTMLElement>("[aria-current]");
if (nav && here) nav.scrollLeft = here.offsetLeft - (nav.clientWidth - here.offsetWidth) / 2;
