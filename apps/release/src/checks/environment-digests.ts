import { createHash } from 'node:crypto';
import { JobEnvironment } from '#contracts/board/v1/environment';

/** The parts of a project's environment whose change has some job run again. */
export function digestsOf(environment = JobEnvironment.create()) {
  const { installCommand, installInputs, installGeneration, services, files } = environment;
  const { variables, registries, allowedHosts, deniedHosts, openInternet } = environment;
  const install = {
    ...{ installCommand, installInputs, files },
    variables: sorted(variables),
    registries: sorted(registries),
  };
  return {
    environment: digestOf({ ...install, services }),
    hosts: digestOf({ allowedHosts, deniedHosts, openInternet }),
    install: installCommand.trim() && digestOf({ ...install, installGeneration }),
  };
}

const sorted = (map: Record<string, string>) =>
  Object.fromEntries(Object.entries(map).sort(([one], [other]) => (one < other ? -1 : 1)));

/**
 * The encoding leaves out what is unset, so the checks of a project with no environment stay valid
 * across the upgrade that adds a field.
 */
function digestOf(part: Partial<JobEnvironment>): string {
  const bytes = JobEnvironment.encode(JobEnvironment.create(part)).finish();
  return bytes.length > 0 ? createHash('sha256').update(bytes).digest('base64url') : '';
}
