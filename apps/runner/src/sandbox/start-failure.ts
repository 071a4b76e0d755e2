import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../processes/shell.js';

/** What bubblewrap prints when it may not make a user namespace, or has no rights in its own. */
const DENIED =
  /uid map|gid map|uid_map|RTM_NEW(ADDR|LINK)|new namespace|user namespace|Operation not permitted|Permission denied/i;

/** Reads a file of /proc or /sys, which is missing where the kernel lacks the feature. */
export type ReadKernel = (path: string) => string | undefined;

function readKernel(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/**
 * Why the sandbox does not start and how to mend that, as a sentence without its end. `said` is
 * the first line of bubblewrap's error.
 */
export function explainStartFailure(said: string, bwrap: string, read = readKernel): string {
  const failed = `The sandbox does not start (${said})`;
  const sysctl = (name: string) => read(`/proc/sys/${name.replaceAll('.', '/')}`);
  const switchOn = (setting: string) =>
    `${failed}, because user namespaces are switched off; run \`echo ${setting} | sudo tee -a /etc/sysctl.d/90-yardmaster.conf && sudo sysctl -w ${setting}\``;
  const status = read('/proc/self/status') ?? '';
  const profile = read('/proc/self/attr/apparmor/current') ?? read('/proc/self/attr/current');
  const inContainer =
    'give the container seccomp=unconfined, apparmor=unconfined and systempaths=unconfined (in Kubernetes, a runtime class that allows user namespaces)';

  if (!DENIED.test(said)) return `${failed}; let this user create user namespaces`;
  if (sysctl('user.max_user_namespaces') === '0') return switchOn('user.max_user_namespaces=15000');
  if (sysctl('user.max_net_namespaces') === '0') return switchOn('user.max_net_namespaces=15000');
  if (sysctl('kernel.unprivileged_userns_clone') === '0') {
    return switchOn('kernel.unprivileged_userns_clone=1');
  }
  // A container sees its host's AppArmor setting, but a profile on the host would not help it.
  if (/^Seccomp:\s*2/m.test(status) && /new namespace/.test(said)) {
    return `${failed}, because a system-call filter forbids namespaces; ${inContainer}, or take RestrictNamespaces and SystemCallFilter out of the systemd unit`;
  }
  if (/mount proc/.test(said) || /^(docker|containers|cri-containerd|crio)\b/.test(profile ?? '')) {
    return `${failed}, because the container forbids its mounts; ${inContainer}`;
  }
  if (sysctl('kernel.apparmor_restrict_unprivileged_userns') === '1') {
    return `${failed}, because AppArmor keeps bubblewrap from using user namespaces; run \`${allowInAppArmor(bwrap)}\``;
  }
  return `${failed}; let this user create user namespaces`;
}

/** The commands that write and load a profile like those that Ubuntu ships for browsers. */
function allowInAppArmor(bwrap: string): string {
  const program = executableOf(bwrap);
  // Each user has a fetched copy of their own, and so needs a profile of another name.
  const name = `yardmaster-bwrap${program.startsWith('/usr/') ? '' : `-${process.getuid?.()}`}`;
  const pattern = program.replace(/[\\"*?[\]{}^@]/g, '\\$&');
  const profile = `abi <abi/4.0>, profile ${name} "${pattern}" flags=(unconfined) { userns, }`;
  const file = `/etc/apparmor.d/${name}`;
  return `printf '%s\\n' ${quote(profile)} | sudo tee ${file} && sudo apparmor_parser -r ${file}`;
}

/** AppArmor knows a program by its real path. A fetched bwrap is a script that starts the real one. */
function executableOf(bwrap: string): string {
  const path = existsSync(bwrap) ? realpathSync(bwrap) : bwrap;
  const unpacked = join(path, '../../usr/bin/bwrap');
  const isScript = readKernel(path)?.startsWith('#!');
  return isScript && existsSync(unpacked) ? realpathSync(unpacked) : path;
}
