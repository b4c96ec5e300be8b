/** Refuses an upload that is over the server's limits before any of it is sent. */
const form = document.querySelector("form[data-upload]") as HTMLFormElement;
const input = form.querySelector("input[type=file]") as HTMLInputElement;
const button = form.querySelector("button") as HTMLButtonElement;
const note = form.querySelector("[role=status]") as HTMLElement;

function objection(files: File[]): string {
  const maxFiles = Number(form.dataset.maxFiles);
  const maxBytes = Number(form.dataset.maxBytes);
  if (files.length > maxFiles) return `That is more than ${maxFiles} files. Pack them as a zip.`;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  return bytes > maxBytes ? `That is more than ${maxBytes / 2 ** 20} MB. Divide it.` : "";
}

function setSending(isSending: boolean): void {
  button.disabled = isSending;
  note.textContent = isSending ? "Uploading…" : "";
}

input.addEventListener("change", () => {
  input.setCustomValidity(objection([...(input.files ?? [])]));
  input.reportValidity();
});
form.addEventListener("submit", () => setSending(true));
// The back button brings the page back as it was left.
addEventListener("pageshow", () => setSending(false));

export {};
