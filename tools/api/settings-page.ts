import type { z } from 'zod';
import { packagePath, SERVICE_NAMES, type ServiceName } from '#installation';
import { notesOf, platformSchema } from '#settings';

type Field = [key: string, schema: z.ZodType];

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

/** The Markdown of docs/reference/settings.md, from the settings schemas of the built services. */
export async function settingsPage(): Promise<string> {
  const sections = await Promise.all(
    SERVICE_NAMES.map(async (name) => section(`The ${name} service`, await ownFields(name))),
  );
  return [
    '# Settings',
    "Made from the services' schemas by `npm run reference`. [Configuration](../configuration.md) says how settings are read, and lists those of the CLI and runners.",
    'A variable whose name ends in `_MS` takes a number of milliseconds. `yardmaster up` keeps each **secret** out of the environment of the processes that it starts.',
    ...section('Every service', Object.entries(platformSchema.shape)),
    ...sections.flat(),
  ].join('\n\n');
}

async function ownFields(service: ServiceName): Promise<Field[]> {
  const path = packagePath(`dist/apps/${service}/src/settings.js`);
  const { schema } = (await import(path)) as { schema: z.ZodObject };
  return Object.entries<z.ZodType>(schema.shape).filter(([key]) => !(key in platformSchema.shape));
}

function section(title: string, fields: Field[]): string[] {
  if (fields.length === 0) return [];
  const table = ['| Variable | Meaning | Default |', '|-|-|-|', ...fields.map(row)];
  return [`## ${title}`, table.join('\n')];
}

function row([key, schema]: Field): string {
  const notes = notesOf(schema);
  if (!notes) throw new Error(`${key} has no description; declare it with \`setting\`.`);
  const meaning = `${notes.secret ? '**Secret.** ' : ''}${notes.description}`;
  return `| \`YARDMASTER_${key}\` | ${meaning} | ${notes.unset ?? defaultOf(key, schema)} |`;
}

function defaultOf(key: string, schema: z.ZodType): string {
  const { defaultValue = '' } = schema.def as { defaultValue?: string | number };
  if (defaultValue === '') return 'none';
  return key.endsWith('_MS') ? duration(Number(defaultValue)) : `\`${defaultValue}\``;
}

function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size && ms % size === 0) ?? ['ms', 1];
  return `${ms / size} ${unit}`;
}
