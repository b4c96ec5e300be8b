import { Editor } from "../state/editor";
import { install as chains } from "../tasks/chains";
import { install as coach, TUTORIAL } from "../tasks/tutorial";
import { mount } from "../view/start";

const editor = new Editor(TUTORIAL, [chains, coach]);
editor.replay([]);
mount(document.getElementById("editor") as HTMLElement, editor);
