import { type Command, Option } from 'commander';
import type { ForgeCredential } from '#contracts/release/v1/forge';
import { FORGE_KINDS, listKinds } from '#forge-kinds';
import { readTextFile } from '../input/text-file.js';
import { hasAny } from '../input/values.js';

const LARGEST_BYTES = 16 * 1024;

export interface ForgeOptions {
  forge?: string;
  apiUrl?: string;
  tokenFile?: string;
  tokenEnv?: string;
  appId?: string;
  appKeyFile?: string;
}

/** No option takes the credential itself, because every user of the machine can read arguments. */
export function withForge(command: Command): Command {
  const tokenEnv = new Option('--token-env <name>', "read the forge's token from this variable");
  return command
    .option('--forge <kind>', `${listKinds(FORGE_KINDS)} (github.com is recognised)`)
    .option('--api-url <url>', "the forge's API, if it does not follow from the repository's URL")
    .option('--token-file <path>', "read the forge's token from this file; - is standard input")
    .addOption(tokenEnv.conflicts('tokenFile'))
    .option('--app-id <id>', 'act as this GitHub App instead')
    .option('--app-key-file <path>', "read the App's private key from this file");
}

export async function credentialOf(
  options: ForgeOptions,
): Promise<Partial<ForgeCredential> | undefined> {
  const { tokenFile, tokenEnv, appId, appKeyFile } = options;
  if (!hasAny({ tokenFile, tokenEnv, appId, appKeyFile })) return;
  const token = tokenEnv === undefined ? await readSecret(tokenFile) : readVariable(tokenEnv);
  return { token, appId, privateKey: await readSecret(appKeyFile) };
}

// Neither sentence repeats what was given, which by mistake may be the token itself.
function readVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new Error('The variable that --token-env names is not set; export it, and give its name.');
}

export async function readSecret(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  if (path === '-' && process.stdin.isTTY) {
    throw new Error(
      'A credential typed here would show on the screen; pipe it in, or name a file.',
    );
  }
  return readTextFile(path, LARGEST_BYTES).catch((error: Error) => {
    throw new Error(error.message.replace(`The file ${path}`, "The credential's file"));
  });
}
