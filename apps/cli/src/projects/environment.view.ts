import type { JobEnvironment } from '#contracts/board/v1/environment';
import { namesIn } from '#job-environment';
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
