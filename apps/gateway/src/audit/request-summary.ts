import type { DescField } from '@bufbuild/protobuf';
import {
  isReflectList,
  isReflectMap,
  isReflectMessage,
  type ReflectMessage,
} from '@bufbuild/protobuf/reflect';

const LONGEST_TEXT = 200;
const MOST_ITEMS = 20;
/** The summary adds no further field once it has this many characters. */
const BUDGET = 3000;
/** Each value also costs this much, so that many small values exhaust the budget too. */
const OVERHEAD = 20;

/** Secrets that turn up in ordinary fields: our own tokens, and a URL's user and password. */
const STRAY_SECRETS = /(?<=ym_[a-z]{1,12}_)[0-9a-f]{8,}|(?<=:\/\/)[^\s/]+(?=@)/g;

/** Shortens text, masks stray secrets, and replaces characters that would fail the whole batch. */
export function clip(text: string, longest = LONGEST_TEXT): string {
  // Masking looks past the cut, since half a password is not recognised as one.
  const masked = text.slice(0, longest + 1000).replace(STRAY_SECRETS, '***');
  const cut = masked.length > longest || text.length > longest + 1000;
  return (cut ? `${masked.slice(0, longest)}…` : masked).replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

export function isSecret(field: DescField): boolean {
  return field.proto.options?.debugRedact ?? false;
}

/** Summarises a request as short JSON. A field marked `debug_redact` shows only that it was set. */
export function summarise(request: ReflectMessage): string {
  let spent = 0;

  function each<T>(items: T[], summaryOf: (item: T) => [string, unknown]) {
    const entries: [string, unknown][] = [];
    for (const item of items) {
      if (spent > BUDGET || entries.length === MOST_ITEMS) break;
      entries.push(summaryOf(item));
    }
    const left = items.length - entries.length;
    return left > 0 ? [...entries, ['…', `${left} more`] as const] : entries;
  }

  function valueOf(value: unknown): unknown {
    spent += OVERHEAD;
    if (isReflectMessage(value)) {
      const set = value.fields.filter((field) => value.isSet(field));
      return Object.fromEntries(
        each(set, (field) => [field.jsonName, isSecret(field) ? '***' : valueOf(value.get(field))]),
      );
    }
    if (isReflectList(value)) {
      return each([...value], (item) => ['', valueOf(item)]).map(([, item]) => item);
    }
    if (isReflectMap(value)) {
      return Object.fromEntries(each([...value], ([key, item]) => [textOf(key), valueOf(item)]));
    }
    if (value instanceof Uint8Array) return `${value.length} bytes`;
    return typeof value === 'string' || typeof value === 'bigint' ? textOf(value) : value;
  }

  function textOf(value: unknown): string {
    const text = clip(String(value));
    spent += text.length;
    return text;
  }

  return JSON.stringify(valueOf(request));
}
