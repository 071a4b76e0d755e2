import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { Refusal } from '#refusal';
import { type ModelRoute, USUAL_CALLS } from '../model/route.js';
import {
  badSetting,
  baseUrl,
  findKey,
  headerValue,
  loginRemedy,
  secretsIn,
  type SignIn,
  type StoredKeys,
} from './sign-in.js';

const CONTENT = 'OPENCODE_CONFIG_CONTENT';

/** The providers that need only a key. */
const KNOWN = new Map([
  ['opencode', { variable: 'OPENCODE_API_KEY', url: 'https://opencode.ai/zen/v1' }],
  ['anthropic', { variable: 'ANTHROPIC_API_KEY', url: 'https://api.anthropic.com/v1' }],
  ['openai', { variable: 'OPENAI_API_KEY', url: 'https://api.openai.com/v1' }],
  [
    'google',
    { variable: 'GEMINI_API_KEY', url: 'https://generativelanguage.googleapis.com/v1beta' },
  ],
  ['openrouter', { variable: 'OPENROUTER_API_KEY', url: 'https://openrouter.ai/api/v1' }],
]);

const PREFIXES = { 'sk-ant-': 'anthropic', 'sk-or-': 'openrouter', 'sk-proj-': 'openai' };
const PROVIDER_ID = /^[a-z\d][\w.-]{0,63}$/i;

/** A setting with such a name holds a credential that the proxy cannot add. */
const CREDENTIAL = /(api.?key|access.?key.*|secret.*|token|password|credentials|authorization)$/i;

type Json = Partial<Record<string, unknown>>;

const objectIn = (value: unknown): Json => (value && typeof value === 'object' ? value : {});

/** OpenCode gets every provider through its settings, each with the proxy's URL and the placeholder. */
export const opencodeSignIn: SignIn = {
  variables: [...KNOWN.values()].map(({ variable }) => variable),
  several: true,

  nameFor(key, given) {
    const id = given ?? Object.entries(PREFIXES).find(([prefix]) => key.startsWith(prefix))?.[1];
    const byVariable = [...KNOWN].find(([, { variable }]) => variable === id)?.[0];
    if (id && PROVIDER_ID.test(id)) return byVariable ?? id;
    const sentence = `OpenCode needs to know whose key this is; give --as one of ${[...KNOWN.keys()].join(', ')}, or a provider of ${CONTENT}.`;
    throw new Refusal('INVALID_ARGUMENT', 'UNKNOWN_KEY', sentence);
  },

  connect(stored) {
    const settings = readSettings();
    const described = objectIn(settings.provider);
    const providers = [...new Set([...KNOWN.keys(), ...Object.keys(described)])].flatMap(
      (id) => providerOf(id, objectIn(described[id]), stored) ?? [],
    );
    if (providers.length === 0) return undefined;
    return {
      source: providers.map(({ source }) => source).join(', '),
      routes: providers.map(({ route }) => route),
      keys: [...new Set(providers.flatMap(({ keys }) => keys))],
      environment({ url, placeholder }) {
        const entries = providers.map(({ route: { name }, rest, options }) => [
          name,
          { ...rest, options: { ...options, baseURL: `${url}/${name}`, apiKey: placeholder } },
        ]);
        const provider = Object.fromEntries(entries) as Json;
        // OpenCode would otherwise offer free models of its own, whose host the job cannot reach.
        const enabled = { enabled_providers: Object.keys(provider) };
        return { [CONTENT]: JSON.stringify({ ...enabled, ...settings, provider }) };
      },
    };
  },
};

function readSettings(): Json {
  try {
    return objectIn(JSON.parse(process.env[CONTENT] || '{}'));
  } catch {
    throw badSetting(
      `${CONTENT} is not JSON; write it with double quotes and no comments or trailing commas.`,
    );
  }
}

/** Takes a provider's address and credentials out of its settings. One that has neither is left out. */
function providerOf(id: string, described: Json, stored: StoredKeys) {
  const setting = `provider.${id} in ${CONTENT}`;
  const { api, env, options: allOptions, ...rest } = described;
  const { apiKey, baseURL = api, headers: written, ...options } = objectIn(allOptions);
  const known = KNOWN.get(id);
  const variables = [known?.variable, env].flat().filter((name) => typeof name === 'string');
  const ownKey = stored[id] ? '' : headerValue(setting, expand(setting, apiKey));
  const key = ownKey ? { value: ownKey, source: setting } : findKey([id], stored, variables);
  const ownUrl = expand(setting, baseURL);
  if (!key && !ownUrl) return undefined;

  const url = ownUrl || known?.url;
  if (!url || !PROVIDER_ID.test(id)) {
    throw badSetting(
      `The runner cannot tell where ${setting} is; give it a plain name, and options.baseURL.`,
    );
  }
  const hidden = credentialIn({ ...rest, options });
  if (hidden) {
    throw badSetting(
      `A job could read "${hidden}" of ${setting}; use only options.apiKey and options.headers for credentials.`,
    );
  }
  const headers = Object.fromEntries(
    Object.entries(objectIn(written)).map(([name, value]) => [
      name.toLowerCase(),
      headerValue(setting, expand(setting, value)),
    ]),
  );
  const route: ModelRoute = {
    name: id,
    url: baseUrl(`The base URL of ${setting}`, url),
    calls: USUAL_CALLS,
    key: key?.value,
    headers,
    remedy: loginRemedy('opencode', id),
  };
  const keys = [...(key ? [key.value] : []), ...secretsIn(headers)];
  return { route, keys, rest, options, source: key?.source ?? `${setting}, with no key` };
}

/** Fills in OpenCode's `{env:NAME}` and `{file:PATH}`, which the job could no longer resolve. */
function expand(setting: string, value: unknown): string {
  if (typeof value !== 'string') return '';
  const expanded = value.replace(/\{(env|file):([^}]+)\}/g, (_, kind, name: string) => {
    if (kind === 'env') return process.env[name] ?? '';
    try {
      return readFileSync(name.replace(/^~(?=\/)/, homedir()), 'utf8').trim();
    } catch {
      throw badSetting(`The runner cannot read ${name}, which ${setting} names; correct the path.`);
    }
  });
  return expanded.trim();
}

function credentialIn(settings: Json): string | undefined {
  for (const [name, value] of Object.entries(settings)) {
    const found = typeof value === 'string' && CREDENTIAL.test(name);
    const inner = found ? name : credentialIn(objectIn(value));
    if (inner) return inner;
  }
  return undefined;
}
