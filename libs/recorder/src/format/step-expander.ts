import { posix } from 'node:path';
import { z } from 'zod';
import { Failure, type Place } from '../failure.js';
import { isObject, type Reader } from './reader.js';
import { ACTIONS, scalar, type Step, stepList, type WrittenStep } from './steps.js';

const INCLUDE_DEPTH = 8;
/** Includes and repeats multiply, so a few small files could ask for millions of steps. */
const STEP_LIMIT = 2000;

const fragmentSchema = z.object({
  schemaVersion: z.literal(1),
  description: z.string().optional(),
  params: z
    .record(
      z.string(),
      z.object({ default: scalar.optional(), description: z.string().optional() }),
    )
    .default({}),
  steps: stepList,
});

export type PlacedStep = Step & { place: Place };
type Values = Record<string, string | number | boolean>;

interface Scope {
  file: string;
  /** What a step of this list is called, before its number. */
  label: string;
  via?: string;
  values: Values;
  fragments: string[];
  repeating?: boolean;
  /** What the enclosing include or repeat says for the steps that do not say it themselves. */
  inherited?: Pick<Step, 'record' | 'timeoutMs'>;
}

/** Turns written steps into a flat list, with no repeat, include or placeholder left. */
export class StepExpander {
  private count = 0;

  constructor(
    private readonly reader: Reader,
    private readonly fragmentsDir: string,
    private readonly data: Record<string, Values[]>,
  ) {}

  expand(steps: unknown[], scope: Scope): PlacedStep[] {
    return steps.flatMap((json, index) => {
      const place = { file: scope.file, step: `${scope.label}${index + 1}`, via: scope.via };
      if (++this.count > STEP_LIMIT) {
        throw invalid(`the scenario unfolds to more than ${STEP_LIMIT} steps; shorten it.`, place);
      }
      const step = { ...scope.inherited, ...this.parse(json, scope.values, place) };
      if (step.action !== 'repeat' && step.action !== 'include') return [{ ...step, place }];

      const inner = { ...scope, inherited: { record: step.record, timeoutMs: step.timeoutMs } };
      const expanded =
        step.action === 'repeat'
          ? this.repeat(step, inner, place)
          : this.include(step, inner, place);
      const [first, last] = [expanded[0], expanded.at(-1)];
      if (first) first.caption ??= step.caption;
      if (last) last.hold ??= step.hold;
      return expanded;
    });
  }

  private parse(json: unknown, values: Values, place: Place): WrittenStep {
    const { action, steps, ...fields } = isObject(json) ? json : {};
    if (typeof action !== 'string' || !Object.hasOwn(ACTIONS, action)) {
      const cause = action ? `the action ${JSON.stringify(action)} is unknown` : 'it has no action';
      throw invalid(`${cause}; use one of ${Object.keys(ACTIONS).join(', ')}.`, place);
    }
    // A repeat's own steps are filled in later, once for each row.
    const filled = { ...(fillIn(fields, values, place) as object), action };
    const schema: z.ZodType<WrittenStep> = ACTIONS[action as keyof typeof ACTIONS];
    const step = this.reader.parse(schema, steps ? { ...filled, steps } : filled, place);
    if (step.zoom && !('target' in step)) this.reader.warn(place, 'zoom needs a target.');
    return step;
  }

  private repeat(step: WrittenStep & { action: 'repeat' }, scope: Scope, place: Place) {
    if (scope.repeating) throw invalid('a repeat cannot be inside another; flatten them.', place);
    const rows = Object.hasOwn(this.data, step.each) ? this.data[step.each] : undefined;
    if (!rows) throw invalid(`the scenario's data has no list "${step.each}"; add it.`, place);
    return rows.flatMap((row, index) =>
      this.expand(step.steps, {
        ...scope,
        label: `${place.step}.`,
        via: [`row ${index + 1}`, scope.via].filter(Boolean).join(', '),
        values: { ...scope.values, ...prefixed(step.as, row), index: index + 1 },
        repeating: true,
      }),
    );
  }

  private include(step: WrittenStep & { action: 'include' }, scope: Scope, place: Place) {
    const name = step.fragment;
    const fragments = [...scope.fragments, name];
    if (name.split('/').includes('..')) {
      throw invalid(`the fragment "${name}" must be inside ${this.fragmentsDir}.`, place);
    }
    if (scope.fragments.includes(name)) {
      throw invalid(`the includes form a cycle (${fragments.join(' → ')}); remove one.`, place);
    }
    if (fragments.length > INCLUDE_DEPTH) {
      throw invalid(`includes nest more than ${INCLUDE_DEPTH} deep; flatten them.`, place);
    }
    const file = posix.join(this.fragmentsDir, `${name}.json`);
    const json = this.reader.json(file);
    if (json === undefined) throw invalid(`there is no fragment "${name}"; add ${file}.`, place);
    const { params, steps } = this.reader.parse(fragmentSchema, json, { file });

    const unknown = Object.keys(step.with).find((key) => !Object.hasOwn(params, key));
    if (unknown !== undefined) {
      const known = Object.keys(params).join(', ') || 'none';
      throw invalid(`"${name}" has no parameter "${unknown}"; it has ${known}.`, place);
    }
    const values: Values = {};
    for (const [key, param] of Object.entries(params)) {
      const value = step.with[key] ?? param.default;
      if (value === undefined) {
        throw invalid(`"${name}" needs the parameter "${key}"; give it in "with".`, place);
      }
      values[`params.${key}`] = value;
    }
    const via = scope.fragments.length > 0 ? scope.via : `from ${place.file}, ${place.step}`;
    return this.expand(steps, { ...scope, file, label: 'step ', via, values, fragments });
  }
}

const invalid = (cause: string, place: Place) => new Failure('invalid', cause, place);

const prefixed = (prefix: string, values: Values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [`${prefix}.${key}`, value]));

function fillIn(json: unknown, values: Values, place: Place, depth = 0): unknown {
  if (typeof json === 'string') {
    return json.replace(/\\\{\{|\{\{([^{}]*)\}\}/g, (whole, inside?: string) => {
      if (inside === undefined) return '{{';
      if (Object.hasOwn(values, inside.trim())) return String(values[inside.trim()]);
      const known = Object.keys(values).map((name) => `use {{${name}}}, or `);
      throw invalid(`${whole} has no value here; ${known.join('')}write \\\\{{ for text.`, place);
    });
  }
  // No field of a step lies deeper than a target's.
  if (!isObject(json) || Array.isArray(json) || depth > 1) return json;
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [key, fillIn(value, values, place, depth + 1)]),
  );
}
