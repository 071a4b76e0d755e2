import { Failure } from '../failure.js';
import type { PlacedStep } from '../format/step-expander.js';

/** Shorter values are not masked, or SEED=1 would hide every 1. What the scenario types always is. */
const SHORTEST = 4;

const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** How a value may be written in a page, an address or a log. */
const spellings = (value: string) => [
  value,
  encodeURIComponent(value),
  new URLSearchParams({ v: value }).toString().slice(2),
  JSON.stringify(value).slice(1, -1),
  ...value.split('\n').filter((line) => line.trim().length >= 2 * SHORTEST),
];

/** The values that must be seen nowhere. */
export class Secrets {
  private readonly values = new Set<string>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Adds the values of these variables. Returns a warning for each that is too short to mask. */
  addNamed(names: string[]): string[] {
    return names.flatMap((name) => {
      const value = this.env[name]?.trim();
      if (!value) return [];
      if (value.length < SHORTEST) {
        return `${name} is shorter than ${SHORTEST} characters, so it is masked only if it is typed.`;
      }
      this.values.add(value);
      return [];
    });
  }

  addTyped(steps: PlacedStep[]): void {
    for (const step of steps) {
      if (step.action !== 'fill' || !step.valueFrom) continue;
      const value = this.env[step.valueFrom.env]?.trim();
      if (!value) {
        const cause = `the secret ${step.valueFrom.env} is not set; add it to the project's Demo env, or export it for a run by hand.`;
        throw new Failure('invalid', cause, step.place);
      }
      this.values.add(value);
    }
  }

  read(name: string): string {
    return this.env[name] ?? '';
  }

  /** A regular expression, to be used without regard to case. */
  get pattern(): string {
    const all = [...new Set([...this.values].flatMap(spellings))].map((text) => text.trim());
    all.sort((a, b) => b.length - a.length);
    return all.map((text) => escape(text).replace(/\s+/g, '\\s+')).join('|') || '(?!)';
  }

  mask(text: string): string {
    return text.replace(new RegExp(this.pattern, 'gi'), '[masked]');
  }
}
