/** A chart as annotation/admin/figures.py describes it. `text` is a point's tooltip or label. */
export type Spec = Frame &
  (
    | { kind: "bars"; points: Bar[] }
    | { kind: "shares"; points: Part[] }
    | { kind: "lines" | "scatter"; points: Dot[] }
    | { kind: "days"; points: Day[] }
    | { kind: "heat"; points: Square[] }
  );

export interface Frame {
  x: string;
  y: string;
  colours: [series: string, colour: string][];
}

/** A bar named `y`, on a scale that reaches at least 100. */
export interface Bar {
  y: string;
  value: number;
  text: string;
}

/** A count that is part of the bar named `y`, whose parts are shown as shares of it. */
export interface Part {
  y: string;
  series: string;
  value: number;
}

/** `name` is written beside the dot. */
export interface Dot {
  x: number;
  y: number;
  series: string;
  name?: string;
  text?: string;
}

/** `x` is a date such as 2026-03-01. */
export interface Day {
  x: string;
  y: number;
}

/** `value` is out of 100. Rows and columns are ordered by their mean. */
export interface Square {
  x: string;
  y: string;
  value: number;
  text: string;
}
