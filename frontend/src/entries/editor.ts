import type { Assignment } from "../state/assignment";
import { loadExtensions } from "../tasks";
import { openAssignment } from "../view/start";

const root = document.getElementById("editor") as HTMLElement;
const assignment: Assignment = JSON.parse(document.getElementById("assignment")?.textContent ?? "");

void openAssignment(root, assignment, loadExtensions(assignment));
