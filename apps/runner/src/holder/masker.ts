const MASK = '[masked]';

/** Masking anything shorter, such as the "}" line of a JSON secret, would garble ordinary text. */
const SHORTEST = 8;

const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Hides known secrets in text, and each line of one that has several. */
export class Masker {
  private readonly secrets: string[];
  private readonly pattern: RegExp;
  private held = '';

  constructor(secrets: string[]) {
    this.secrets = secrets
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
    const text = this.held + piece;
    let cut = Math.max(0, text.length - (this.secrets[0]?.length ?? 0));
    while (cut < text.length && !this.couldBegin(text.slice(cut))) cut++;
    for (const { index, 0: found } of text.matchAll(this.pattern)) {
      if (index < cut && cut < index + found.length) cut = index;
    }
    this.held = text.slice(cut);
    return text.slice(0, cut).replace(this.pattern, MASK);
  }

  /** Ends the stream, and returns what was kept back. */
  flush(): string {
    const rest = this.held.replace(this.pattern, MASK);
    this.held = '';
    return rest;
  }

  private couldBegin(end: string): boolean {
    return this.secrets.some((secret) => secret.length > end.length && secret.startsWith(end));
  }
}
