import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

const IMPORT = /^import \{ call \} from '(.+\/call-tool\.js)';$/m;

/** A scripted agent as one module, since a sandbox cannot see the file that it imports. */
export async function agentScript(file: URL) {
  const script = await readFile(file, 'utf8');
  const [line, path] = IMPORT.exec(script);
  const imported = await readFile(new URL(path, file), 'utf8');
  return script.replace(line, () => imported);
}

/** For an agent that is a shell script: a command that calls a tool, and fails with its refusal. */
export function toolCommand(name: string, input: object) {
  const source = readFileSync(new URL('call-tool.js', import.meta.url), 'utf8');
  const script = `${source}await call(...${JSON.stringify([name, input])});`;
  return `node --input-type=module -e '${script.replaceAll("'", String.raw`'\''`)}'`;
}
