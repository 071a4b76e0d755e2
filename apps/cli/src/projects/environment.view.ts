import type { JobEnvironment } from '#contracts/board/v1/environment';
import type { Project } from '#contracts/board/v1/project';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { hostWarning, namesIn, normalHostEntry } from '#job-environment';
import { client } from '../api/client.js';
import { remark } from '../terminal/output.js';
import { table } from '../terminal/table.js';

/** The environment's settings, with a line for each entry. */
export function environmentTable(environment: JobEnvironment): string {
  const { variables, services, registries, files } = environment;
  const pairs = (record: Record<string, string>) =>
    Object.entries(record).map(([name, value]) => `${name}=${value}`);
  const lists = {
    'Install inputs': environment.installInputs,
    Variables: pairs(variables),
    Services: services.flatMap(({ name, command, readyCommand }) => [
      `${name}: ${command}`,
      ...(readyCommand ? [`${name} is ready when this passes: ${readyCommand}`] : []),
    ]),
    'Secret files': files.map(({ path, template }) => {
      const names = namesIn(template);
      return names.length > 0 ? `${path}, from ${names.join(', ')}` : path;
    }),
    Registries: pairs(registries),
    Internet: [environment.openInternet ? 'open' : 'only the model, registries and allowed hosts'],
    'Allowed hosts': environment.allowedHosts,
    'Denied hosts': environment.deniedHosts,
  };
  return table(
    Object.entries(lists).flatMap(([label, lines]) =>
      lines.map((line, at) => [{ text: at === 0 ? label : '', tone: 'dim' as const }, line]),
    ),
  );
}

/** Says what is easily overlooked about the hosts and files that have just been added. */
export async function remarkOnEnvironment(saved: Project, added?: JobEnvironment): Promise<void> {
  const { allowedHosts = [], files = [] } = added ?? {};
  const warnings = allowedHosts.flatMap((host) => hostWarning(normalHostEntry(host) ?? '') ?? []);
  for (const warning of warnings) remark(warning);
  if (files.length === 0) return;

  // The settings are saved by now, so an outage costs only the remark.
  const listed = await client(SecretServiceDefinition)
    .listSecrets({ project: saved.key })
    .catch(() => undefined);
  const variables = Object.keys(saved.environment?.variables ?? {});
  const known = listed && [...listed.secrets.map(({ name }) => name), ...variables];
  for (const { path, template } of files) {
    const names = namesIn(template);
    const missing = names.filter((name) => known && !known.includes(name));
    if (missing.length > 0) {
      remark(
        `No job gets ${path} until there is a secret or a variable called ${missing.join(', ')}.`,
      );
    }
    if (names.length > 0) continue;
    remark(
      `The template of ${path} has no \${NAME}, and everyone in the project can read it; if your shell filled a secret in, set it again in single quotes.`,
    );
  }
}
