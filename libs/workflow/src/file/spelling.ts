import { type Document, isMap, isScalar, isSeq, visit } from 'yaml';
import { SLUG, workflowSchema } from '../model/workflow.js';

/** A key in lower case without separators, so that its spellings compare equal. */
export const canonicalKey = (key: string) => key.replace(/[\s_-]/g, '').toLowerCase();

const { columns, agents, playbooks, reviewChain, wip } = workflowSchema.shape;
const MAPS = [
  workflowSchema,
  wip.unwrap(),
  columns.element,
  ...[agents, playbooks, reviewChain].map((list) => list.unwrap().element),
];
const KEYS = new Map(
  ['format', 'basedOn', ...MAPS.flatMap(({ shape }) => Object.keys(shape))].map((key) => [
    canonicalKey(key),
    key,
  ]),
);

const SLUGS = [
  'slug',
  'moves',
  'from',
  'working',
  'to',
  'column',
  'newCards',
  'autoMergeColumn',
  'flags',
];
const WORDS = [
  'role',
  'kind',
  'types',
  'tags',
  'agent',
  'planner',
  'releaseJudge',
  'program',
  'exclusive',
];
const TEXTS = ['name', 'command', 'model', 'prompt', 'instructions'];

/** A column's name in lower case with underscores. Empty for a name with no Latin letter or digit. */
export function slugOf(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{Mark}/gu, '');
  return (plain.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('_');
}

/** Reads `When_Green` as `whenGreen` and `In Progress` as `in_progress`, in place, keeping the lines. */
export function normalizeSpelling(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || typeof key.value !== 'string') return undefined;
      const name = KEYS.get(canonicalKey(key.value)) ?? key.value;
      key.value = name;
      if (isScalar(value) && value.value === null) return visit.REMOVE;

      for (const item of isSeq(value) ? value.items : [value]) {
        if (!isScalar(item) || ![...SLUGS, ...WORDS, ...TEXTS].includes(name)) continue;
        // `command: true` and `name: 2027` are text to whoever wrote them.
        const text = item.source ?? String(item.value);
        if (SLUGS.includes(name)) item.value = SLUG.test(text) ? text : slugOf(text) || text;
        else item.value = WORDS.includes(name) ? text.toLowerCase() : text;
      }
      return undefined;
    },
  });

  for (const column of itemsOf(document, 'columns')) {
    const name = column.get('name');
    if (!column.has('slug') && typeof name === 'string' && slugOf(name)) {
      column.set('slug', slugOf(name));
    }
  }
  for (const agent of itemsOf(document, 'agents')) {
    const name = agent.get('name');
    if (typeof name === 'string') agent.set('name', name.toLowerCase());
  }
}

function itemsOf(document: Document, key: string) {
  const list = isMap(document.contents) ? document.get(key) : undefined;
  return isSeq(list) ? list.items.filter(isMap) : [];
}
