import type { Assignment } from "../state/assignment";
import { loadExtensions } from "../tasks";

const root = document.getElementById("editor") as HTMLElement;
const assignment: Assignment = JSON.parse(document.getElementById("assignment")?.textContent ?? "");

// Imported this way, the shell and the task are fetched side by side.
const extensions = loadExtensions(assignment);
void import("../view/start").then(({ openAssignment }) =>
  openAssignment(root, assignment, extensions),
);
