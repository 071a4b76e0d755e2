import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { Refusal } from '#refusal';
import { Connection } from '#rpc';
import { HomeFile } from '../home/files.js';
import { configuredKey, readSecrets } from '../home/secrets.js';

export interface GatewayAddresses {
  grpc: string;
  /** The gateway's internal address. */
  gateway: string;
}

const loginFile = new HomeFile<{ token?: string }>('login.json');

/** The CLI's own login, as the installation's first admin. It is cached while it is valid. */
export async function operatorToken({ grpc, gateway }: GatewayAddresses): Promise<string> {
  const cached = loginFile.read()?.token;
  if (cached && (await isValid(cached, grpc))) return cached;
  const token = await signIn(gateway);
  loginFile.write({ token });
  return token;
}

async function isValid(token: string, grpc: string): Promise<boolean> {
  const connection = new Connection(grpc, { peer: `Yardmaster at ${grpc}`, token });
  try {
    await connection.client(LoginServiceDefinition).getCaller({});
    return true;
  } catch (error) {
    // The gateway rate-limits only invalid tokens here, so a rate limit also means "invalid".
    const rejections = ['UNAUTHENTICATED', 'RESOURCE_EXHAUSTED'];
    if (error instanceof Refusal && rejections.includes(error.code)) return false;
    throw error;
  } finally {
    connection.close();
  }
}

/** The settings library loads zod, so it is imported only if internal TLS is configured. */
async function internalTls() {
  if (!process.env.YARDMASTER_INTERNAL_TLS_CERT) return undefined;
  const { readInternalTls, Environment } = await import('#settings');
  return readInternalTls(new Environment(process.env));
}

async function signIn(gateway: string): Promise<string> {
  const { Signer } = await import('#identity');
  const signer = new Signer(configuredKey() || readSecrets().encryptionKey);
  const token = await signer.sign({ kind: 'service', name: 'cli' });
  const internal = { tls: await internalTls() };
  const connection = new Connection(gateway, { peer: 'The gateway', token, internal });
  try {
    const login = connection.client(LoginServiceDefinition);
    return (await login.signInOperator({ name: process.env.USER || 'admin' })).token;
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'UNAUTHENTICATED') throw error;
    throw new Error(
      'The server has another encryption key than this command; set YARDMASTER_ENCRYPTION_KEY as it is set for the server.',
      { cause: error },
    );
  } finally {
    connection.close();
  }
}
