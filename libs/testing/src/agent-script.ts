import { readFile } from 'node:fs/promises';

const IMPORT = /^import \{ call \} from '(.+\/call-tool\.js)';$/m;

/** A scripted agent as one module, since a sandbox cannot see the file that it imports. */
export async function agentScript(file: URL) {
  const script = await readFile(file, 'utf8');
  const [line, path] = IMPORT.exec(script);
  const imported = await readFile(new URL(path, file), 'utf8');
  return script.replace(line, () => imported);
}
