import type { Agent } from 'node:http';
import type { Admitted } from './admission.js';
import type { CloudAccount } from './route.js';

/** Adds a cloud's credential to requests, and renews it before it expires. */
export interface Signer {
  /** Rejects if the account has no usable credential. */
  check(): Promise<unknown>;
  sign(request: Admitted, method: string, body: Buffer): Promise<Signed>;
}

interface Signed {
  headers: Record<string, string>;
  /** What the reply must not repeat. */
  secrets: string[];
}

type AgentFor = (url: URL) => Agent;

/** Loads the cloud's library, which only rounds on that cloud need. */
export function signerFor(account: CloudAccount, agentFor: AgentFor): Promise<Signer> {
  // The libraries read their settings only from here. No process of the job inherits these.
  Object.assign(process.env, account.env);
  return account.kind === 'aws' ? awsSigner(account.region, agentFor) : googleSigner();
}

async function awsSigner(region: string, agentFor: AgentFor): Promise<Signer> {
  const [{ defaultProvider }, { default: aws4 }] = await Promise.all([
    import('@aws-sdk/credential-provider-node'),
    import('aws4'),
  ]);
  // AWS's library does not read the proxy's variables, and it calls STS to assume a role.
  const httpsAgent = agentFor(new URL(`https://sts.${region}.amazonaws.com`));
  const credentials = defaultProvider({ clientConfig: { region, requestHandler: { httpsAgent } } });
  return {
    check: credentials,
    async sign({ url, headers }, method, body) {
      const found = await credentials();
      const path = url.pathname + url.search;
      const request = { service: 'bedrock', region, host: url.host, method, path, body };
      const signed = aws4.sign({ ...request, headers: { ...headers } }, found).headers ?? {};
      return {
        headers: Object.fromEntries(
          Object.entries(signed).map(([name, value]) => [name.toLowerCase(), String(value)]),
        ),
        // AWS quotes the whole request, with its session token, when a signature does not match.
        secrets: [found.accessKeyId, found.secretAccessKey, found.sessionToken ?? ''],
      };
    },
  };
}

async function googleSigner(): Promise<Signer> {
  const { GoogleAuth } = await import('google-auth-library');
  const auth = new GoogleAuth({ scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  return {
    check: () => auth.getRequestHeaders(),
    async sign({ headers }) {
      const added = Object.fromEntries(await auth.getRequestHeaders());
      const token = added.authorization?.replace('Bearer ', '') ?? '';
      return { headers: { ...headers, ...added }, secrets: [token] };
    },
  };
}
