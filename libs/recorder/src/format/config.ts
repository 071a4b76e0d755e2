import { isAbsolute, normalize } from 'node:path';
import { z } from 'zod';
import { Failure } from '../failure.js';
import type { Reader } from './reader.js';
import { milliseconds, pixels, text } from './steps.js';

export const CONFIG_FILE = 'demoflow.config.json';
export const FORMATS = ['mp4', 'webm', 'gif'] as const;

const PLACE = { file: CONFIG_FILE };
const IGNORED_KEYS = {
  frame: z.unknown().optional(),
  background: z.unknown().optional(),
  transitions: z.unknown().optional(),
  schedule: z.unknown().optional(),
  share: z.unknown().optional(),
};

const folder = text.refine(
  (path) => !isAbsolute(path) && normalize(path).split('/')[0] !== '..',
  'must be a folder inside the repository',
);
/** A title card is on if it is `true`, or an object of options. */
const card = z.union([z.boolean(), z.object({}).transform(() => true)], 'must be true or false');

const configSchema = z.object({
  schemaVersion: z.literal(1).optional(),
  baseUrl: text,
  allowedOrigins: z.array(text).default([]),
  devCommand: z
    .object({
      command: text,
      args: z.array(z.string()).default([]),
      readyUrl: text,
      timeoutMs: milliseconds.min(1).default(60_000),
    })
    .optional(),
  fragmentsDir: folder.default('demoflow/fragments'),
  artifactsDir: text.default('demoflow/artifacts'),
  render: z
    .object({
      width: pixels.optional(),
      height: pixels.optional(),
      fps: z.int().min(1).max(60).default(25),
      idle: z
        .object({
          thresholdMs: milliseconds.default(1000),
          compressToMs: milliseconds.default(400),
        })
        .prefault({}),
      endHoldMs: milliseconds.max(60_000).default(1000),
      cards: z
        .object({
          intro: card.default(false),
          scenes: card.default(true),
          outro: card.default(false),
        })
        .prefault({}),
      formats: z.array(text).default(['mp4']),
      ...IGNORED_KEYS,
    })
    .prefault({}),
  ...IGNORED_KEYS,
});

export type Config = z.infer<typeof configSchema> & { port: string | undefined };
export type Render = Config['render'];

/** The repository's config, with its variables expanded. */
export function readConfig(reader: Reader, givenPort: string | undefined): Config {
  const json = reader.json(CONFIG_FILE);
  if (json === undefined) {
    throw invalid("there is no such file; add it at the repository's root, with a baseUrl.");
  }
  const config = reader.parse(configSchema, json, PLACE);
  const ignored = [
    ...Object.keys(IGNORED_KEYS).filter((key) => key in config || key in config.render),
    ...config.render.formats.filter((format) => !FORMATS.some((known) => known === format)),
  ];
  for (const name of ignored) reader.warn(PLACE, `"${name}" is not supported and is ignored.`);

  let port: string | undefined;
  const expand = (field: string, value: string, baseUrl?: string) =>
    value.replace(/\$\$\{|\$\{([^}]*)\}?/g, (whole, inside?: string) => {
      if (inside === undefined) return '${';
      if (whole === '${BASE_URL}' && baseUrl) return baseUrl.replace(/\/$/, '');
      const [isPort, fallback] = /^\$\{PORT(?::-(\d+))?\}$/.exec(whole) ?? [];
      if (!isPort) {
        const known = `\${PORT}, \${PORT:-3000}${baseUrl ? ', ${BASE_URL}' : ''}`;
        throw invalid(`${field} uses ${whole}, which is unknown; use ${known}, or $\${ for text.`);
      }
      const chosen = givenPort ?? fallback ?? port;
      if (!chosen) {
        throw invalid(`${field} uses \${PORT}, which has no value; pass --port, or set PORT.`);
      }
      port ??= chosen;
      return chosen;
    });
  const address = (field: string, value: string, baseUrl?: string) =>
    webAddress(field, expand(field, value, baseUrl));

  const baseUrl = address('baseUrl', config.baseUrl);
  const dev = config.devCommand;
  const devCommand = dev && {
    ...dev,
    command: expand('devCommand.command', dev.command, baseUrl),
    args: dev.args.map((argument) => expand('devCommand.args', argument, baseUrl)),
    readyUrl: address('devCommand.readyUrl', dev.readyUrl, baseUrl),
  };
  return {
    ...config,
    baseUrl,
    devCommand,
    allowedOrigins: [baseUrl, ...config.allowedOrigins].map(
      (origin) => new URL(webAddress('allowedOrigins', origin)).origin,
    ),
    // An address with a fixed port is only reached if the app is told that one.
    port: port ?? (new URL(baseUrl).port || givenPort),
  };
}

function webAddress(field: string, value: string): string {
  if (/^https?:\/\//.test(value) && URL.canParse(value)) return value;
  throw invalid(`${field} must be an address such as http://127.0.0.1:3000, not "${value}".`);
}

const invalid = (cause: string) => new Failure('invalid', cause, PLACE);
