// Writes docs/reference/ from the protos' comments, the controllers' rules and the settings schemas.
//
//   npm run reference               writes the pages
//   npm run reference -- --check    fails if they are out of date
import {
  type DescEnum,
  type DescField,
  type DescMessage,
  type DescMethod,
  ScalarType,
} from '@bufbuild/protobuf';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { format } from 'prettier';
import type { Access } from '#service';
import { type Commented, commentOf, readPublicRpcs } from './contracts.js';
import { settingsPage } from './settings-page.js';

type DataType = DescMessage | DescEnum;

const FOLDER = new URL('../../docs/reference/', import.meta.url);

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const rpcs = await readPublicRpcs();
const types = new Set<DataType>();
for (const { method } of rpcs) {
  if (!commentOf(method)) fail(`${method.name} has no comment; say in its proto what it does.`);
  [method.input, method.output].forEach(collect);
}

const pages = new Map<string, string>();
for (const owner of new Set(rpcs.map(({ method }) => ownerOf(method.parent)))) {
  pages.set(`${owner}.md`, await format(page(owner), { parser: 'markdown' }));
}
pages.set('settings.md', await format(await settingsPage(), { parser: 'markdown' }));
await (values.check ? check() : write());

async function write() {
  await rm(FOLDER, { recursive: true, force: true });
  await mkdir(FOLDER);
  for (const [name, text] of pages) await writeFile(new URL(name, FOLDER), text);
}

async function check() {
  for (const name of new Set([...pages.keys(), ...(await readdir(FOLDER))])) {
    const written = await readFile(new URL(name, FOLDER), 'utf8').catch(() => '');
    if (written !== pages.get(name)) {
      fail(`docs/reference/${name} is out of date; run \`npm run reference\`.`);
    }
  }
}

function fail(sentence: string) {
  console.error(sentence);
  process.exit(1);
}

function collect(type: DataType | undefined) {
  if (!type || types.has(type) || isStandard(type)) return;
  types.add(type);
  if (type.kind === 'enum') return;
  for (const field of type.fields) collect(field.message ?? field.enum);
}

function page(owner: string) {
  const own = rpcs.filter(({ method }) => ownerOf(method.parent) === owner);
  const services = [...new Set(own.map(({ method }) => method.parent))];
  const ownTypes = [...types].filter((type) => ownerOf(type) === owner);
  return [
    `# yardmaster.${owner}.v1`,
    'Made from the protos by `npm run reference`. [API](../api.md#reading-the-reference) says how to read it.',
    ...services.flatMap((service) => [
      `## ${service.name}`,
      escape(commentOf(service)),
      ...own.filter(({ method }) => method.parent === service).flatMap(rpcSection),
    ]),
    '## Messages',
    ...ownTypes.sort((a, b) => (a.name < b.name ? -1 : 1)).flatMap(typeSection),
  ].join('\n\n');
}

function rpcSection({ method, access }: { method: DescMethod; access: Access }) {
  const stream = method.methodKind === 'server_streaming' ? 'a stream of ' : '';
  const takesId = 'requestId' in method.input.field ? 'with the same `requestId`' : 'no';
  const repeat = [takesId, 'yes, it changes nothing', 'yes'][method.idempotency];
  return [
    `### ${method.name}`,
    escape(commentOf(method)),
    [
      `- Takes ${link(method.input)} and returns ${stream}${link(method.output)}`,
      `- For: ${audience(access)}`,
      `- Safe to repeat: ${repeat}`,
    ].join('\n'),
  ];
}

function audience({ nobody, person, key, round, runner }: Access) {
  if (nobody) return 'callers without a login, and people';
  const from = (who: string, role?: string | true) =>
    role && (role === true ? who : `${who} from ${role} up`);
  const people = person === 'admin' ? 'admins' : from('people', person);
  const members = person === key ? [from('people and keys', key)] : [people, from('keys', key)];
  return [...members, round && 'rounds', runner && 'runners'].filter(Boolean).join('; ');
}

function typeSection(type: DataType) {
  const about = (member: Commented) => escape(commentOf(member));
  const rows =
    type.kind === 'enum'
      ? type.values.map((value) => [`\`${value.name}\``, value.number, about(value)])
      : type.fields.map((field) => [`\`${field.jsonName}\``, typeOf(field), about(field)]);
  const head = type.kind === 'enum' ? '| Value | Number | Notes |' : '| Field | Type | Notes |';
  const table = [head, '|-|-|-|', ...rows.map((cells) => `| ${cells.join(' | ')} |`)];
  return [`### ${type.name}`, about(type), rows.length > 0 ? table.join('\n') : 'No fields.'];
}

function typeOf({ fieldKind, scalar, message, enum: choices, oneof, proto }: DescField) {
  const type = message ?? choices;
  const single = type ? link(type) : ScalarType[scalar as ScalarType].toLowerCase();
  if (fieldKind === 'list' || fieldKind === 'map') return `${fieldKind} of ${single}`;
  if (oneof) return `${single}, one of \`${oneof.localName}\``;
  return proto.proto3Optional ? `optional ${single}` : single;
}

function link(type: DataType) {
  return isStandard(type)
    ? type.name
    : `[${type.name}](${ownerOf(type)}.md#${type.name.toLowerCase()})`;
}

function isStandard({ typeName }: DataType) {
  return typeName.startsWith('google.');
}

function ownerOf({ typeName }: { typeName: string }) {
  return typeName.split('.')[1] ?? '';
}

/** Comments are plain text, except for their code spans. */
function escape(text: string) {
  const escaped = text.replace(/`[^`]*`|[*<]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
  return escaped.replaceAll('|', '\\|');
}
