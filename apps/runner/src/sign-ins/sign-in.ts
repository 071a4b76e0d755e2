import { Refusal } from '#refusal';
import type { ModelRoute } from '../model/route.js';
import type { Environment } from '../sandbox/environment.js';

/** What `yardmaster agent login` has stored for one program, by variable or by provider. */
export type StoredKeys = Partial<Record<string, string>>;

/** How one program gets to its models, from the runner's environment and the stored keys. */
export interface SignIn {
  /** The runner's variables that may hold one of the program's keys. */
  variables: string[];
  /** The program uses several keys side by side, so storing one keeps the others. */
  several?: boolean;
  /** The name under which a key is stored. `given` is the operator's choice, if any. */
  nameFor(key: string, given?: string): string;
  /** Returns nothing if there is no sign-in, and throws a Refusal if the settings cannot work. */
  connect(stored: StoredKeys): Connection | undefined;
}

export interface Connection {
  /** Which credential this is, such as "ANTHROPIC_API_KEY". It is shown to people. */
  source: string;
  routes: ModelRoute[];
  /** These are masked, kept out of commits, and make the account. */
  keys: string[];
  /** The program's variables, which lead it to the proxy and hold no key. */
  environment(proxy: { url: string; placeholder: string }): Environment;
}

export interface Key {
  name: string;
  value: string;
  source: string;
}

/** The first of these keys that the runner has. A stored key comes first, so that it can replace an expired one. */
export function findKey(names: string[], stored: StoredKeys, variables = names): Key | undefined {
  for (const name of names) {
    const value = stored[name];
    if (value) return { name, value, source: `the key stored as ${name}` };
  }
  for (const name of variables) {
    const value = process.env[name]?.trim();
    if (value) return { name, value: headerValue(name, value), source: name };
  }
  return undefined;
}

export const badSetting = (sentence: string) =>
  new Refusal('FAILED_PRECONDITION', 'PROGRAM_UNUSABLE', sentence);

/** The sentences here never quote a value, since it may be a key. */
export function headerValue(setting: string, value: string): string {
  if (/^[ -~]*$/.test(value)) return value;
  throw badSetting(`${setting} has a character that no header may hold; correct it on the runner.`);
}

export function baseUrl(setting: string, value: string): string {
  const url = URL.parse(value.trim());
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw badSetting(
    `${setting} must be an http or https URL with no user or password in it; correct it on the runner.`,
  );
}

/** The base URL in one of the runner's variables, if that is set. */
export function urlIn(variable: string): string | undefined {
  const value = process.env[variable];
  return value ? baseUrl(variable, value) : undefined;
}

/** Other headers, such as a team's name, are not masked: that would garble the model's replies. */
export function secretsIn(headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name]) => /key|token|auth|secret|password|credential|cookie|signature/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ''));
}

export function oneOf(names: string[], given: string): string {
  if (names.includes(given)) return given;
  const sentence = `This program has no key named ${JSON.stringify(given)}; give --as one of ${names.join(', ')}.`;
  throw new Refusal('INVALID_ARGUMENT', 'UNKNOWN_KEY', sentence);
}

export const loginRemedy = (program: string, name?: string) =>
  `store a new key there with \`yardmaster agent login ${program}${name ? ` --as ${name}` : ''}\``;

interface SingleApi {
  program: string;
  variables: [string, ...string[]];
  urlVariable: string;
  url: string;
  calls: string[];
  headers: (key: string) => Record<string, string>;
}

/** The sign-in of a program that has one key, for one API. With only a base URL set, it sends no key. */
export function singleApi({ program, variables, urlVariable, calls, ...api }: SingleApi): SignIn {
  const [variable] = variables;
  return {
    variables,
    nameFor: (_key, given = variable) => oneOf(variables, given),
    connect(stored) {
      const key = findKey(variables, stored);
      const ownUrl = urlIn(urlVariable);
      if (!key && !ownUrl) return undefined;
      const headers = key && api.headers(key.value);
      const remedy = loginRemedy(program);
      return {
        source: key?.source ?? `${urlVariable}, with no key`,
        routes: [{ name: program, url: ownUrl ?? api.url, calls, headers, remedy }],
        keys: key ? [key.value] : [],
        environment: ({ url, placeholder }) => ({
          [urlVariable]: `${url}/${program}`,
          [variable]: placeholder,
        }),
      };
    },
  };
}
