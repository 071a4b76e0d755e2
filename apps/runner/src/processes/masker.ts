const MASK = '[masked]';

/** Masking anything shorter, such as the "}" line of a JSON secret, would garble ordinary text. */
const SHORTEST = 8;

const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Shorter strings in a JSON secret are words such as "service_account". */
const SHORTEST_FIELD = 16;

/** A program that is given a JSON secret takes it apart, and may print one field. */
function fieldsOf(secret: string): string[] {
  const fields: string[] = [];
  try {
    JSON.parse(secret, (_, found: unknown) => typeof found === 'string' && fields.push(found));
  } catch {
    return [];
  }
  return fields.filter((field) => field.length >= SHORTEST_FIELD);
}

/** Masks known secrets in text, and also each line and each long JSON field of a secret. */
export class Masker {
  private readonly secrets: string[];
  private readonly pattern: RegExp;
  private pending = '';

  constructor(secrets: string[]) {
    this.secrets = secrets
      .flatMap((secret) => [secret, ...fieldsOf(secret)])
      .flatMap((secret) => [secret, ...secret.split('\n')])
      .map((secret) => secret.trim())
      .filter((secret) => secret.length >= SHORTEST)
      .sort((a, b) => b.length - a.length);
    this.pattern = new RegExp(this.secrets.map(escape).join('|') || '(?!)', 'g');
  }

  /** Masks every string in a JSON value. */
  mask<T>(value: T): T {
    return JSON.parse(JSON.stringify(value), (_, found: unknown) =>
      typeof found === 'string' ? found.replace(this.pattern, MASK) : found,
    ) as T;
  }

  /** Masks one piece of a stream. An end that could begin a secret is kept for the next piece. */
  push(piece: string): string {
    const text = this.pending + piece;
    let cut = this.secrets.reduce(
      (least, secret) => Math.min(least, beginning(secret, text)),
      text.length,
    );
    for (const { index, 0: found } of text.matchAll(this.pattern)) {
      if (index < cut && cut < index + found.length) cut = index;
    }
    this.pending = text.slice(cut);
    return text.slice(0, cut).replace(this.pattern, MASK);
  }

  /** Ends the stream, and returns what was kept back. */
  flush(): string {
    const rest = this.pending.replace(this.pattern, MASK);
    this.pending = '';
    return rest;
  }
}

/** Returns where a prefix of the secret starts at the end of the text, or else the text's length. */
function beginning(secret: string, text: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, text.length - secret.length + 1);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at < 0 ? text.length : at;
}
