import { posix } from 'node:path';
import { z } from 'zod';
import { Failure } from '../failure.js';
import type { Config } from './config.js';
import type { Reader } from './reader.js';
import { type PlacedStep, StepExpander } from './step-expander.js';
import { milliseconds, pixels, scalar, stepList, text } from './steps.js';

export const SCENARIOS_FOLDER = 'demoflow/cards';

const VIEWPORTS = { desktop: { width: 1920, height: 1080 }, phone: { width: 412, height: 914 } };

const scenarioSchema = z.object({
  schemaVersion: z.literal(1),
  name: text,
  description: z.string().optional(),
  browser: z.literal('chromium').optional(),
  baseUrl: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
  device: z.enum(['desktop', 'phone']).default('desktop'),
  viewport: z.object({ width: pixels, height: pixels }).optional(),
  setup: z.array(z.unknown()).max(200).default([]),
  steps: stepList,
  data: z.record(z.string(), z.array(z.record(z.string(), scalar))).default({}),
  pacing: z
    .object({ stepDwellMs: milliseconds.default(1000), typingDelayMs: milliseconds.default(80) })
    .prefault({}),
});

export type Scenario = ReturnType<typeof readScenario>;

/** A scenario as it is played: one list of steps, of which those off camera say `record: false`. */
export function readScenario(reader: Reader, config: Config, file: string) {
  const json = reader.json(file);
  if (json === undefined) {
    throw new Failure('invalid', 'there is no such file; check the path.', { file });
  }
  const { setup, data, ...scenario } = reader.parse(scenarioSchema, json, { file });
  const expander = new StepExpander(reader, config.fragmentsDir, data);
  const expand = (steps: unknown[], label: string) =>
    expander.expand(steps, { file, label, values: {}, fragments: [] });
  const steps: PlacedStep[] = [
    ...expand(setup, 'setup step ').map((step) => ({ ...step, record: false })),
    ...expand(scenario.steps, 'step '),
  ];
  if (steps.every((step) => step.record === false)) {
    throw new Failure('invalid', 'no step is on camera; add one that is recorded.', { file });
  }

  const baseUrl = scenario.baseUrl ?? config.baseUrl;
  const origins = [...new Set([new URL(baseUrl).origin, ...config.allowedOrigins])];
  const viewport = scenario.viewport ?? VIEWPORTS[scenario.device];
  return { ...scenario, steps, baseUrl, origins, viewport };
}

/** Finds a card's scenario among a repository's paths. Its own key wins over DemoFlow's `C-<n>`. */
export function scenarioAmong(paths: string[], cardKey: string): string | undefined {
  const scenarios = paths
    .filter((path) => posix.dirname(path) === SCENARIOS_FOLDER && path.endsWith('.demo.json'))
    .sort();
  const named = (key: string) =>
    scenarios.find((path) => {
      const name = posix.basename(path, '.demo.json').toUpperCase();
      return name === key || name.startsWith(`${key}-`);
    });
  return named(cardKey.toUpperCase()) ?? named(cardKey.replace(/^.*-/, 'C-'));
}
