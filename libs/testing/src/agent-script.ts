import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

const IMPORT = /^import \{ call \} from '(.+\/call-tool\.js)';$/m;

/** Returns a script agent with its import inlined, because a sandbox cannot see the imported file. */
export async function agentScript(file: URL) {
  const script = await readFile(file, 'utf8');
  const [line, path] = IMPORT.exec(script) ?? [];
  if (!line || !path) return script;
  const imported = await readFile(new URL(path, file), 'utf8');
  return script.replace(line, () => imported);
}

/** Returns a shell command for a script agent. The command calls a tool, and fails if that is refused. */
export function toolCommand(name: string, input: object) {
  const source = readFileSync(new URL('call-tool.js', import.meta.url), 'utf8');
  const script = `${source}await call(...${JSON.stringify([name, input])});`;
  return `node --input-type=module -e '${script.replaceAll("'", String.raw`'\''`)}'`;
}
