import { createPrivateKey } from 'node:crypto';
import type { ForgeCredential, ForgeSettings as Given } from '#contracts/release/v1/forge';
import { FORGE_KINDS, forgeAt, listKinds, takesApp } from '#forge-kinds';
import { Refusal } from '#refusal';
import type { ForgeSettings } from '../forges/forge.js';

const MERGE_METHODS = ['merge', 'squash', 'rebase'] as const;
const MOST_CHECKS = 100;
const LONGEST_CHECK_NAME = 255;
const TOKEN = /^[!-~]{1,4096}$/;

type Credential = ForgeSettings['credential'];
type Typed = Pick<Given, 'kind' | 'url' | 'apiUrl' | 'mergeMethod' | 'expectedChecks'>;

const badSetting = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'FORGE', sentence);

export const badCredential = (sentence: string) =>
  new Refusal('INVALID_ARGUMENT', 'FORGE_CREDENTIAL', sentence);

/** Validates all that needs no network call. `locate` must already have accepted the URL. */
export function readSettings(typed: Typed, credential: Credential): ForgeSettings {
  const { url } = typed;
  const kind = oneOf(FORGE_KINDS, typed.kind || recognise(url, credential), 'forge');
  const settings = {
    kind,
    url,
    apiUrl: readApiUrl(typed.apiUrl.trim()),
    credential,
    mergeMethod: oneOf(MERGE_METHODS, typed.mergeMethod || 'merge', 'merge method'),
    expectedChecks: readChecks(typed.expectedChecks),
  };
  if (kind === 'git') checkPlain(settings);
  else checkHosted(settings);
  return settings;
}

/** No refusal here may quote the input, which is a secret. */
export function readCredential(given: ForgeCredential | undefined): Credential {
  if (!given) return undefined;
  const [token, appId, key] = [given.token.trim(), given.appId.trim(), given.privateKey.trim()];
  if (token && (appId || key)) throw badCredential('Give a token or a GitHub App, not both.');
  if (appId || key) return readApp(appId, key);
  if (TOKEN.test(token)) return { token };
  throw badCredential('That is not a token, which is one word on one line; copy it again.');
}

/** Returns every host to which the credential is sent. */
export function hostsOf({ url, apiUrl }: { url: string; apiUrl?: string | null }): string[] {
  return [url, apiUrl ?? url].map((each) =>
    /^https?:/i.test(each) ? new URL(each).origin : `https://${hostOf(each)}`,
  );
}

/** Returns the host of a URL or of `user@host:path`, and '' for a local path. */
const hostOf = (url: string) =>
  (url.includes('://') ? URL.parse(url)?.hostname : /^(?:[^/@]*@)?([^/:]+):/.exec(url)?.[1]) ?? '';

/** An SSH address without a credential means plain git, which uses the machine's own key. */
function recognise(url: string, credential: Credential): string {
  return credential || /^https:/i.test(url) ? forgeAt(hostOf(url)) : 'git';
}

function oneOf<Word extends string>(words: readonly Word[], given: string, what: string): Word {
  const word = words.find((each) => each === given.trim().toLowerCase());
  if (word) return word;
  throw badSetting(`There is no ${what} "${given}"; choose one of ${words.join(', ')}.`);
}

function readApiUrl(text: string): string | undefined {
  if (!text) return undefined;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) {
    return url.href.replace(/\/+$/, '');
  }
  throw badSetting(
    'The API URL must begin with https:// or http://, and hold no user name, password or query; leave it out to have it follow from the repository.',
  );
}

function readChecks(given: string[]): string[] {
  const names = [...new Set(given.map((name) => name.trim()).filter(Boolean))];
  const fits = (name: string) => name.length <= LONGEST_CHECK_NAME && !/\p{Cc}/u.test(name);
  if (names.length <= MOST_CHECKS && names.every(fits)) return names;
  throw badSetting(
    `The limit is ${MOST_CHECKS} expected checks, each named in one line of ${LONGEST_CHECK_NAME} characters; name fewer, as the forge shows them.`,
  );
}

function readApp(appId: string, key: string): Credential {
  if (!/^[\w.]{1,100}$/.test(appId)) {
    throw badCredential("A GitHub App needs its id; copy it from the App's settings on GitHub.");
  }
  try {
    const privateKey = createPrivateKey(key).export({ type: 'pkcs8', format: 'pem' }).toString();
    return { appId, privateKey };
  } catch {
    throw badCredential(
      "That is not a GitHub App's private key; give the whole .pem file that GitHub generated.",
    );
  }
}

function checkPlain({ credential, apiUrl, expectedChecks }: ForgeSettings): void {
  if (credential || apiUrl) {
    const hosted = listKinds(FORGE_KINDS.filter((kind) => kind !== 'git'));
    throw badSetting(
      `Plain git takes no credential or API URL, since it uses those of the machine's own git; choose the forge ${hosted}, or leave them out.`,
    );
  }
  if (expectedChecks.length > 0) {
    throw badSetting(
      "Plain git has one check, the project's check command; expect no checks by name.",
    );
  }
}

function checkHosted({ kind, url, credential }: ForgeSettings): void {
  if (!hostOf(url)) {
    throw badSetting(`A path on the server is on no forge; give the repository's URL on ${kind}.`);
  }
  if (!credential) {
    throw badCredential(
      `The forge ${kind} needs a token that may write to the repository; give one, or choose the forge git to use the credentials of the machine's own git.`,
    );
  }
  if (!takesApp(kind) && 'appId' in credential) {
    throw badCredential('Only GitHub takes a GitHub App; give a token.');
  }
}
