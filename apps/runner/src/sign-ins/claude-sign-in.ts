import { ANTHROPIC_CALLS, below, type ModelRoute } from '../model/route.js';
import { type Environment, pickVariables } from '../sandbox/environment.js';
import {
  badSetting,
  type Connection,
  findKey,
  headerValue,
  loginRemedy,
  oneOf,
  secretsIn,
  type SignIn,
  type StoredKeys,
  urlIn,
} from './sign-in.js';

const API_KEY = 'ANTHROPIC_API_KEY';
const AUTH_TOKEN = 'ANTHROPIC_AUTH_TOKEN';
const PLAN_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';
const BEDROCK_KEY = 'AWS_BEARER_TOKEN_BEDROCK';
const NAMES = [API_KEY, AUTH_TOKEN, PLAN_TOKEN, BEDROCK_KEY];

const name = 'claude';

const isOn = (variable: string) => /^(1|true|yes|on)$/i.test(process.env[variable]?.trim() ?? '');
const bearer = (key?: { value: string }): Environment =>
  key ? { authorization: `Bearer ${key.value}` } : {};
const variablesLike = (pattern: RegExp) =>
  pickVariables(Object.keys(process.env).filter((variable) => pattern.test(variable)));

/** Claude Code on Anthropic's API or a gateway, on Amazon Bedrock, or on Google's Vertex AI. */
export const claudeSignIn: SignIn = {
  variables: NAMES,

  nameFor(key, given) {
    if (given) return oneOf(NAMES, given);
    if (key.startsWith('sk-ant-oat')) return PLAN_TOKEN;
    return /^(ABSK|bedrock-api-key-)/.test(key) ? BEDROCK_KEY : API_KEY;
  },

  connect(stored) {
    const headers = customHeaders();
    const onBedrock = isOn('CLAUDE_CODE_USE_BEDROCK') || stored[BEDROCK_KEY];
    const connect = onBedrock ? bedrock : isOn('CLAUDE_CODE_USE_VERTEX') ? vertex : anthropic;
    const connection = connect(stored);
    if (!connection) return undefined;
    return {
      ...connection,
      routes: connection.routes.map((route) => ({
        ...route,
        headers: { ...headers, ...route.headers },
      })),
      keys: [...connection.keys, ...secretsIn(headers)],
    };
  },
};

function customHeaders(): Record<string, string> {
  const variable = 'ANTHROPIC_CUSTOM_HEADERS';
  const lines = (process.env[variable] ?? '').split(/\r?\n/).filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [, header, value = ''] = /^\s*([\w-]+)\s*:(.*)$/.exec(line) ?? [];
      if (header) return [header.toLowerCase(), headerValue(variable, value.trim())];
      throw badSetting(`${variable} must have one "Name: value" on each line; correct it.`);
    }),
  );
}

function anthropic(stored: StoredKeys): Connection | undefined {
  const key = findKey([AUTH_TOKEN, API_KEY, PLAN_TOKEN], stored);
  const ownUrl = urlIn('ANTHROPIC_BASE_URL');
  if (!key && !ownUrl) return undefined;
  // A gateway may want its own token, and the API's key beside it.
  const apiKey = key?.name === PLAN_TOKEN ? undefined : findKey([API_KEY], stored);
  const token = key?.name !== API_KEY ? key : ownUrl ? findKey([AUTH_TOKEN], stored) : undefined;
  const remedy = loginRemedy(name, token?.name === AUTH_TOKEN ? AUTH_TOKEN : undefined);
  const headers = { ...bearer(token), ...(apiKey && { 'x-api-key': apiKey.value }) };
  const calls = below('/v1', ANTHROPIC_CALLS);
  return {
    source: key?.source ?? 'ANTHROPIC_BASE_URL, with no key',
    routes: [{ name, url: ownUrl ?? 'https://api.anthropic.com', calls, headers, remedy }],
    keys: [apiKey, token].flatMap((each) => each?.value ?? []),
    environment: ({ url, placeholder }) => ({
      ANTHROPIC_BASE_URL: `${url}/${name}`,
      // The variable tells Claude Code which kind of account it has.
      [key?.name ?? API_KEY]: placeholder,
    }),
  };
}

function bedrock(stored: StoredKeys): Connection {
  const region = plainName('AWS_REGION') ?? plainName('AWS_DEFAULT_REGION') ?? 'us-east-1';
  const gateway = isOn('CLAUDE_CODE_SKIP_BEDROCK_AUTH');
  const key = findKey(gateway ? [BEDROCK_KEY, AUTH_TOKEN] : [BEDROCK_KEY], stored);
  const signs = !key && !gateway;
  const env = variablesLike(/^(AWS_.+|HOME|PATH)$/);
  const credential = signs
    ? {
        cloud: { kind: 'aws' as const, region, env },
        remedy: `renew its AWS credentials, or ${loginRemedy(name)}`,
      }
    : { headers: bearer(key), remedy: loginRemedy(name, key?.name ?? AUTH_TOKEN) };
  const ownUrl = urlIn('ANTHROPIC_BEDROCK_BASE_URL');
  const route = (host: string, calls: string[]): ModelRoute => {
    const url = ownUrl ?? `https://${host}.${region}.amazonaws.com`;
    return { name, url, calls, ...credential };
  };
  const actions = ['invoke', 'invoke-with-response-stream', 'count-tokens'];
  return {
    source: `Bedrock, with ${key?.source ?? (signs ? "AWS's credential chain" : 'no key')}`,
    routes: [
      route(
        'bedrock-runtime',
        actions.map((action) => `POST /model/*/${action}`),
      ),
      route('bedrock', ['GET /inference-profiles', 'GET /inference-profiles/*']),
    ],
    keys: [key?.value, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN].flatMap((of) => of ?? []),
    environment: ({ url, placeholder }) => ({
      CLAUDE_CODE_USE_BEDROCK: '1',
      ANTHROPIC_BEDROCK_BASE_URL: `${url}/${name}`,
      AWS_REGION: region,
      [BEDROCK_KEY]: placeholder,
    }),
  };
}

function vertex(stored: StoredKeys): Connection {
  const project = plainName('ANTHROPIC_VERTEX_PROJECT_ID');
  if (!project) {
    throw badSetting(
      'Claude Code on Vertex AI needs ANTHROPIC_VERTEX_PROJECT_ID; start the runner with that set.',
    );
  }
  const regions = {
    CLOUD_ML_REGION: 'us-east5',
    ...variablesLike(/^(CLOUD_ML_REGION|VERTEX_REGION_CLAUDE_.+)$/),
  };
  const gateway = isOn('CLAUDE_CODE_SKIP_VERTEX_AUTH');
  const key = gateway ? findKey([AUTH_TOKEN], stored) : undefined;
  const env = {
    // With a project named, Google's library does not ask gcloud or the metadata server for one.
    GOOGLE_CLOUD_PROJECT: project,
    ...variablesLike(/^((GOOGLE|CLOUDSDK|GCE)_.+|METADATA_SERVER_DETECTION|HOME|PATH)$/),
  };
  const credential = gateway
    ? { headers: bearer(key), remedy: loginRemedy(name, AUTH_TOKEN) }
    : {
        cloud: { kind: 'google' as const, env },
        remedy: 'renew its default credentials, as with `gcloud auth application-default login`',
      };
  const routes = Object.entries(regions).map(([variable, usual]): ModelRoute => {
    const region = plainName(variable) ?? usual;
    const models = `/projects/${project}/locations/${region}/publishers/anthropic/models`;
    const url = urlIn('ANTHROPIC_VERTEX_BASE_URL') ?? `https://${vertexHost(region)}/v1`;
    const calls = [`POST ${models}/*:rawPredict`, `POST ${models}/*:streamRawPredict`];
    return { name, url, calls, ...credential };
  });
  return {
    source: `Vertex AI, with ${key?.source ?? (gateway ? 'no key' : "Google's default credentials")}`,
    routes,
    keys: key ? [key.value] : [],
    environment: ({ url, placeholder }) => ({
      ...regions,
      CLAUDE_CODE_USE_VERTEX: '1',
      CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
      ANTHROPIC_VERTEX_BASE_URL: `${url}/${name}`,
      ANTHROPIC_VERTEX_PROJECT_ID: project,
      ANTHROPIC_CUSTOM_HEADERS: `x-api-key: ${placeholder}`,
    }),
  };
}

function vertexHost(region: string): string {
  if (region === 'global') return 'aiplatform.googleapis.com';
  if (region === 'us' || region === 'eu') return `aiplatform.${region}.rep.googleapis.com`;
  return `${region}-aiplatform.googleapis.com`;
}

/** A region or a project, which becomes part of a host or a path. */
function plainName(variable: string): string | undefined {
  const value = process.env[variable];
  if (!value) return undefined;
  if (/^[a-z\d][a-z\d.:-]*$/.test(value)) return value;
  throw badSetting(`${variable} must be a name in lower case with no space; correct it.`);
}
