import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { ModelAccess, ModelRoute } from './route.js';

const KEY_HEADERS = ['authorization', 'x-api-key', 'api-key', 'x-goog-api-key'];

/**
 * Only these headers are passed on. Some gateways take the host or the path of the real API from a
 * header, with which a job could send the key elsewhere.
 */
const PASSED_HEADER =
  /^(accept|content-(type|length|encoding)|user-agent|anthropic-.+|openai-beta|originator|version|(session|thread|conversation)[-_]id|http-referer|x-(app|title|client-request-id|session-(id|affinity)|goog-api-client|(stainless|claude-code|codex|openai|opencode|amzn-bedrock)-.+))$/;

/** Google's APIs take a key, and another method, from the query. */
const DROPPED_PARAMETER = /^([$_]|key$|access_token$)/;

export interface Admitted {
  route: ModelRoute;
  url: URL;
  headers: Record<string, string>;
}

export interface Rejected {
  status: number;
  message: string;
}

type JobRequest = Pick<IncomingMessage, 'method' | 'url' | 'headers'>;

/** Decides what a job's request becomes on its way to the model, or why it goes no further. */
export function admit(access: ModelAccess, request: JobRequest): Admitted | Rejected {
  const [, name, path = '', query] = /^\/([^/?]+)([^?]*)\??(.*)$/.exec(request.url ?? '') ?? [];
  const named = access.routes.filter((route) => route.name === name);
  const carriers = [...KEY_HEADERS, ...named.flatMap((route) => route.passedHeaders ?? [])].filter(
    (header) => holds(request.headers[header], access.placeholder),
  );
  if (carriers.length === 0) {
    return { status: 401, message: "Send this round's placeholder as the key." };
  }
  const call = `${request.method} ${path}`;
  const route = named.find(({ calls }) => calls.some((pattern) => matches(pattern, call)));
  if (!route || !isPlain(path)) {
    return { status: 403, message: `A job may not call ${call} with the runner's key.` };
  }

  const url = new URL(route.url);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  for (const [parameter, value] of new URLSearchParams(query)) {
    if (DROPPED_PARAMETER.test(parameter) || url.searchParams.has(parameter)) continue;
    url.searchParams.set(parameter, value);
  }

  // The reply has to be readable, so that a key in it can be masked.
  const headers: Record<string, string> = { 'accept-encoding': 'identity' };
  const { key } = route;
  for (const [header, value] of Object.entries(request.headers)) {
    if (typeof value !== 'string') continue;
    if (carriers.includes(header)) {
      if (key) headers[header] = value.replace(access.placeholder, () => key);
    } else if (PASSED_HEADER.test(header) || route.passedHeaders?.includes(header)) {
      headers[header] = value;
    }
  }
  return { route, url, headers: { ...headers, ...route.headers } };
}

/** The placeholder may follow a scheme, such as "Bearer". */
function holds(value: string | string[] | undefined, placeholder: string): boolean {
  const given = Buffer.from(String(value).replace(/^[a-z]+ /i, ''));
  const wanted = Buffer.from(placeholder);
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

function matches(pattern: string, call: string): boolean {
  const parts = pattern.split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^/]+')}$`).test(call);
}

/** A server must not be able to read the path as another one, whether or not it decodes it first. */
function isPlain(path: string): boolean {
  // A model's name may hold these characters, and on Bedrock it may be an encoded ARN.
  const decoded = path.replace(/%(2f|3a|40|5b|5d)/gi, (code) => decodeURIComponent(code));
  return /^(\/(?!\.)[\w.:@~[\]-]+)+$/.test(decoded);
}
