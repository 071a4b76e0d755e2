import { z } from 'zod';

export const text = z.string().min(1);
export const milliseconds = z.int().min(0).max(3_600_000);
export const pixels = z.int().min(100).max(4096);
export const scalar = z.union(
  [z.string(), z.number(), z.boolean()],
  'must be text, a number, true or false',
);
export const stepList = z.array(z.unknown()).min(1).max(200);

const given = (...values: unknown[]) => values.filter((value) => value !== undefined).length;

const target = z
  .object({
    role: text,
    name: z.string(),
    label: text,
    text,
    placeholder: text,
    testId: text,
    css: text,
    exact: z.boolean(),
  })
  .partial()
  .refine(
    (t) => given(t.role, t.label, t.text, t.placeholder, t.testId, t.css) === 1,
    'must have exactly one of role, label, text, placeholder, testId and css',
  )
  .refine((t) => t.name === undefined || t.role, 'has a name, which only goes with a role');
export type Target = z.infer<typeof target>;

const action = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({
    action: z.literal(name),
    caption: z.string().optional(),
    timeoutMs: milliseconds.min(1).optional(),
    record: z.boolean().optional(),
    hold: milliseconds.max(60_000).optional(),
    zoom: z
      .union([z.boolean(), z.number().min(1).max(3)], 'must be true, or a number from 1 to 3')
      .optional(),
    ...shape,
  });

export const ACTIONS = {
  navigate: action('navigate', {
    path: z
      .string()
      .regex(/^\/(?![/\\])/, 'must start with one slash')
      .optional(),
    url: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
  }).refine((step) => given(step.path, step.url) === 1, 'needs either path or url'),
  click: action('click', { target }),
  hover: action('hover', { target }),
  assertVisible: action('assertVisible', { target }),
  waitFor: action('waitFor', { target, state: z.enum(['visible', 'hidden']).default('visible') }),
  fill: action('fill', {
    target,
    value: z.string().optional(),
    valueFrom: z.object({ env: text }).optional(),
    typingDelayMs: milliseconds.optional(),
  }).refine((step) => given(step.value, step.valueFrom) === 1, 'needs either value or valueFrom'),
  select: action('select', { target, option: z.string() }),
  press: action('press', { key: text, target: target.optional() }),
  scroll: action('scroll', {
    to: z.enum(['top', 'bottom']).optional(),
    target: target.optional(),
    within: target.optional(),
  }).refine((step) => given(step.to, step.target) === 1, 'needs either to or target'),
  assertText: action('assertText', {
    target,
    text: z.string(),
    match: z.enum(['contains', 'exact']).default('contains'),
  }),
  screenshot: action('screenshot', { name: text }),
  marker: action('marker', { title: text, kind: z.enum(['scene', 'caption']).default('scene') }),
  wait: action('wait', { ms: milliseconds.max(5000) }),
  waitForReady: action('waitForReady', { name: text }),
  repeat: action('repeat', { each: text, as: text.default('item'), steps: stepList }),
  include: action('include', { fragment: text, with: z.record(z.string(), scalar).default({}) }),
};

export type WrittenStep = z.infer<(typeof ACTIONS)[keyof typeof ACTIONS]>;
/** A step that is left once repeats and includes have been expanded. */
export type Step = Exclude<WrittenStep, { action: 'repeat' | 'include' }>;
