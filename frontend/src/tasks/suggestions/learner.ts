/** A log-linear ranker that learns from one choice at a time, by AdaGrad. */

/** Each feature's weight, and the sum of its squared gradients. Under `ACCURACY`: hits and tries. */
export type Weights = Record<string, readonly [number, number]>;

export interface Ranked<Option> {
  option: Option;
  probability: number;
}

const ACCURACY = "(accuracy)";
const RATE = 0.5;
/** Each decision fades the earlier ones, so accuracy is that of about the last 50. */
const FADE = 0.98;
/** Fewer tries than this, after fading, prove nothing. */
const LEAST_TRIES = 15;

export class Learner {
  private readonly weights: Map<string, readonly [number, number]>;

  constructor(weights: Weights) {
    this.weights = new Map(Object.entries(weights));
  }

  /** The recent share of first guesses that were right, once there have been enough. */
  get accuracy(): number | undefined {
    const [hits, tries] = this.weights.get(ACCURACY) ?? [0, 0];
    return tries >= LEAST_TRIES ? hits / tries : undefined;
  }

  /** The likeliest first. Equals keep their order. */
  rank<Option extends { features: string[] }>(options: readonly Option[]): Ranked<Option>[] {
    const scores = options.map(({ features }) =>
      features.reduce((sum, name) => sum + (this.weights.get(name)?.[0] ?? 0), 0),
    );
    const highest = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - highest));
    const total = odds.reduce((sum, one) => sum + one, 0);
    return options
      .map((option, index) => ({ option, probability: (odds[index] as number) / total }))
      .sort((a, b) => b.probability - a.probability);
  }

  /** `chosen` is undefined where the answer was not among the options, which is a miss. */
  learn<Option extends { features: string[] }>(
    ranking: readonly Ranked<Option>[],
    chosen: Option | undefined,
  ): void {
    const [hits, tries] = this.weights.get(ACCURACY) ?? [0, 0];
    this.weights.set(ACCURACY, [
      hits * FADE + Number(ranking[0]?.option === chosen),
      tries * FADE + 1,
    ]);
    if (!chosen) return;
    const gradients = new Map<string, number>();
    for (const { option, probability } of ranking) {
      const error = Number(option === chosen) - probability;
      for (const name of option.features) gradients.set(name, (gradients.get(name) ?? 0) + error);
    }
    for (const [name, gradient] of gradients) {
      const [weight, past] = this.weights.get(name) ?? [0, 0];
      const squares = past + gradient ** 2;
      this.weights.set(name, [weight + (RATE * gradient) / Math.sqrt(1 + squares), squares]);
    }
  }

  toJSON(): Weights {
    const round = (value: number) => Math.round(value * 100) / 100;
    return Object.fromEntries(
      [...this.weights].map(([name, [weight, squares]]) => [name, [round(weight), round(squares)]]),
    );
  }
}
