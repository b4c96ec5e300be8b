/** It runs while the server is still sending the assignment, at the end of the page. */

import { prepareStore } from "../sync/store";
import { loadExtensions } from "../tasks";
import { openAssignment } from "../view/start";

const open = () => openAssignment(document.getElementById("editor") as HTMLElement, loadExtensions);

prepareStore();
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", open);
else void open();
