import type { ComponentChildren } from "preact";
import type { Mention } from "../../state/assignment";
import type { Editor } from "../../state/editor";
import { Excerpt } from "../../view/controls";
import { closeDialog } from "../../view/Dialog";

interface SummaryProps {
  editor: Editor;
  title: string;
  mentions: readonly Mention[];
  remark(mention: Mention): ComponentChildren;
}

/** A part of the review page: mentions with what was said of each, and a way back to it. */
export function Summary({ editor, title, mentions, remark }: SummaryProps) {
  const visit = (mention: Mention) => {
    closeDialog(editor);
    editor.goTo(mention);
  };
  return (
    <section class="review">
      <h3>{title}</h3>
      {mentions.length === 0 && <p class="muted">None.</p>}
      <ul>
        {mentions.map((mention) => (
          <li key={mention.id}>
            <button type="button" onClick={() => visit(mention)}>
              <Excerpt editor={editor} mention={mention} />
              <span class="review-remarks">{remark(mention)}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
