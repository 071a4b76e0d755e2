import { ForgeError } from '../forge-error.js';
import type { ForgeSettings } from '../forge.js';

/** Gitea merges within the request, which takes a while in a large repository. */
const ANSWER_WITHIN_MS = 60_000;
/** Gitea's usual maximum. A server with a lower one cuts the page short without saying so. */
const PAGE_SIZE = 50;
const USUAL_PAUSE_S = 60;
const LONGEST_QUOTE = 1000;
const LACKS_PERMISSION = /scope|permission|access|owner|collaborator|forbidden/i;

/** An error reply that callers can inspect. Its message serves those that do not. */
export class GiteaError extends ForgeError {
  constructor(
    readonly status: number,
    readonly said: string,
    sentence = `Gitea refused (${said || status}); put that right there, and try again.`,
  ) {
    super(status === 404 ? 'permission' : 'refused', sentence);
  }
}

/** One repository's part of Gitea's REST API. Every failure is a ForgeError. */
export class GiteaApi {
  /** `owner/name` */
  readonly repository: string;
  /** The root of the web pages, with a closing slash. It may include a path. */
  readonly webUrl: string;
  readonly token: string;
  private readonly root: string;

  constructor({ url, apiUrl, credential }: ForgeSettings) {
    const overSsh = /^(?:ssh:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|:(?!\/\/)|\/)(.+)$/;
    const page = url.replace(overSsh, 'https://$1/$2').replace(/(\.git)?\/*$/, '');
    const [, webUrl, repository] = /^(https?:\/\/.+\/)([\w.-]+\/[\w.-]+)$/.exec(page) ?? [];
    if (!webUrl || !repository) {
      throw new ForgeError(
        'refused',
        `${url} is not the address of a repository on Gitea; give one like https://HOST/OWNER/NAME.git.`,
      );
    }
    this.webUrl = webUrl;
    this.repository = repository;
    this.root = apiUrl?.replace(/\/+$/, '') ?? `${webUrl}api/v1`;
    this.token = credential && 'token' in credential ? credential.token : '';
  }

  async call<T>(method: string, path: string, body?: object): Promise<T> {
    return this.parse(await this.send(method, `/repos/${this.repository}${path}`, body));
  }

  /** Reads data of the token's own user, which needs the scope read:user. */
  async user<T>(path = ''): Promise<T> {
    return this.parse(await this.send('GET', `/user${path}`));
  }

  /** Reads until a page is empty or shorter than the first, since some lists give a wrong total. */
  async list<Item, Page = Item[]>(
    path: string,
    itemsOf: (page: Page) => Item[] | null = (page) => page as Item[],
  ): Promise<Item[]> {
    const query = `${path}${path.includes('?') ? '&' : '?'}limit=${PAGE_SIZE}`;
    const all: Item[] = [];
    for (let page = 1, full = 1; ; page++) {
      const items = itemsOf(await this.call<Page>('GET', `${query}&page=${page}`)) ?? [];
      all.push(...items);
      if (items.length < full) return all;
      full = items.length;
    }
  }

  /** The last bytes of a text of any length. */
  async tail(path: string, bytes: number): Promise<string> {
    const { body } = await this.send('GET', `/repos/${this.repository}${path}`);
    let end = Buffer.alloc(0);
    try {
      for await (const chunk of body ?? []) end = Buffer.concat([end, chunk]).subarray(-bytes);
    } catch {
      throw this.down('its answer broke off');
    }
    return end.toString().replace(/^\uFFFD+/, '');
  }

  private async parse<T>(response: Response): Promise<T> {
    try {
      return JSON.parse((await response.text()) || 'null') as T;
    } catch {
      throw this.down('its answer was not that of an API');
    }
  }

  private async send(method: string, path: string, body?: object): Promise<Response> {
    // Any other token would make fetch throw an error that quotes the header.
    if (!/^[!-~]+$/.test(this.token)) throw this.badToken();
    const response = await fetch(this.root + path, {
      method,
      headers: { authorization: `token ${this.token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      // Only an admin chooses the hosts that the server calls.
      redirect: 'manual',
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    }).catch(({ cause, message }: Error) => {
      const failure = cause as NodeJS.ErrnoException | undefined;
      throw this.down(failure?.code ?? failure?.message ?? message);
    });
    if (response.ok) return response;
    throw await this.errorOf(response);
  }

  private async errorOf(response: Response): Promise<ForgeError> {
    const { status, headers } = response;
    const answer = (await response.json().catch(() => null)) as { message?: unknown } | null;
    const message = typeof answer?.message === 'string' ? answer.message : '';
    const said = message
      .replaceAll(this.token, '…')
      .replace(/\s+/g, ' ')
      .slice(0, LONGEST_QUOTE)
      .trim();
    if (status === 401) return this.badToken();
    if (status >= 500) return this.down(`it answered ${status}${said && `: ${said}`}`);
    // Gitea has no rate limit of its own, but a proxy before it may.
    if (status === 429) {
      const pause = Number(headers.get('retry-after')) || USUAL_PAUSE_S;
      const sentence = `Gitea at ${this.webUrl} is limiting requests; Yardmaster goes on by itself when the limit ends.`;
      return new ForgeError('rate_limit', sentence, new Date(Date.now() + pause * 1000));
    }
    if (status === 403) {
      const remedy =
        !said || LACKS_PERMISSION.test(said)
          ? `give the token the scope write:repository, and its user write access to ${this.repository}`
          : 'put that right there, and try again';
      return new ForgeError(
        'permission',
        `Gitea does not allow this (${said || status}); ${remedy}.`,
      );
    }
    if (status === 404) {
      const sentence = `Gitea does not find ${this.repository}, or a branch or pull request of it; check that it is there and that the token's user may see it.`;
      return new GiteaError(status, said, sentence);
    }
    if (status < 400) {
      const sentence = `Gitea says that ${this.repository} has moved; put its new address in the project's settings.`;
      return new ForgeError('refused', sentence);
    }
    return new GiteaError(status, said);
  }

  private badToken(): ForgeError {
    return new ForgeError(
      'credential',
      `Gitea at ${this.webUrl} does not accept the project's token; make one with the scope write:repository, and put it in the project's settings.`,
    );
  }

  private down(why: string): ForgeError {
    return new ForgeError(
      'down',
      `Gitea at ${this.webUrl} cannot be reached (${why}); Yardmaster goes on by itself when it is back.`,
    );
  }
}
