import type { ComponentChildren } from "preact";
import { clicked, Keys } from "../../view/controls";
import { Icon } from "../../view/Icon";
import "./options.css";

interface OptionProps {
  keyName?: string;
  label: ComponentChildren;
  pressed?: boolean;
  disabled?: boolean;
  /** At the end of the label's line, in place of the tick. */
  sign?: ComponentChildren;
  onChoose(): void;
  /** A second line. */
  children?: ComponentChildren;
}

/** A row of an `.options` list: something to choose, by its key or by a click. */
export function Option({ keyName, label, pressed, disabled, sign, ...rest }: OptionProps) {
  return (
    <li>
      <button
        type="button"
        class="option"
        aria-keyshortcuts={keyName}
        aria-pressed={pressed}
        disabled={disabled}
        onClick={clicked(rest.onChoose)}
      >
        <span class="option-label">
          <span class="option-key">{keyName && <Keys name={keyName} />}</span>
          <bdi>{label}</bdi>
          {sign ?? (pressed && <Icon name="check" />)}
        </span>
        {rest.children && <span class="option-detail">{rest.children}</span>}
      </button>
    </li>
  );
}

export const DIGITS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
