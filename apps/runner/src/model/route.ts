import type { Environment } from '../sandbox/environment.js';

/** What one round may ask of models. It has the keys, so it stays outside the sandbox. */
export interface ModelAccess {
  /** What the program has in place of a key. It is good only at this round's proxy. */
  placeholder: string;
  routes: ModelRoute[];
  /** These are masked in the model's replies. */
  secrets: string[];
}

/** Leads some of the calls under one path of the proxy to one API. */
export interface ModelRoute {
  /** The first segment of the path at the proxy. Routes may share it, and the first that has the call is used. */
  name: string;
  /** The API's base URL. */
  url: string;
  /** A method and a path below `url`, such as "GET /v1/models/*". A star stands within one segment. */
  calls: string[];
  /** Headers that are added, with the credential if its header is known. */
  headers?: Record<string, string>;
  /** A key that takes the placeholder's place, in whichever header the program sent that. */
  key?: string;
  /** Further request headers that are passed on, and that may hold the placeholder. */
  passedHeaders?: string[];
  cloud?: CloudAccount;
  /** What a person can do if the API refuses the credential. It ends a sentence. */
  remedy: string;
}

/** An account whose credentials the cloud's own library finds, from these variables, and renews. */
export type CloudAccount = { env: Environment } & (
  { kind: 'aws'; region: string } | { kind: 'google' }
);

// A job may generate, count tokens and list models. Whatever else a key is good for is left out:
// making keys, reading the account, and the files, batches and responses that others have stored.

export const ANTHROPIC_CALLS = [
  'POST /messages',
  'POST /messages/count_tokens',
  'GET /models',
  'GET /models/*',
];

export const OPENAI_CALLS = [
  'POST /responses',
  'POST /responses/compact',
  'POST /chat/completions',
  'GET /models',
  'GET /models/*',
];

export const GEMINI_CALLS = [
  'POST /models/*:generateContent',
  'POST /models/*:streamGenerateContent',
  'POST /models/*:countTokens',
  'GET /models',
  'GET /models/*',
];

/** The same calls below a prefix, such as an API's version. */
export const below = (prefix: string, calls: string[]) =>
  calls.map((call) => call.replace(' ', () => ` ${prefix}`));

/** For an API whose kind is not known, and whose base URL may or may not end in its version. */
export const USUAL_CALLS = ['', '/v1', '/v1beta'].flatMap((version) =>
  below(version, [...new Set([...ANTHROPIC_CALLS, ...OPENAI_CALLS, ...GEMINI_CALLS])]),
);
