import { execa } from 'execa';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { packagePath } from '#installation';
import { provideFromConda } from '#testing';

export const CHART = packagePath('deploy/helm/yardmaster');

/** Runs Helm with these values, and with no cluster but the one given. Resolves to its output. */
export async function helm(args: string[], values = {}, kubeconfig = '/dev/null') {
  const program = await provideFromConda('helm', { name: 'kubernetes-helm', version: '4.2.0' });
  const { stdout } = await execa(
    program,
    args[0] === 'uninstall' ? args : [...args, '--values=-'],
    {
      input: JSON.stringify(values),
      env: {
        KUBECONFIG: kubeconfig,
        KUBECACHEDIR: join(kubeconfig, '../cache'),
        PATH: process.env.PATH,
      },
      extendEnv: false,
    },
  );
  return stdout;
}

/** Returns the objects of a release called `yardmaster`, in the namespace `yard`. */
export async function render(values: object) {
  const text = await helm(['template', 'yardmaster', CHART, '--namespace=yard'], values);
  return parseAllDocuments(text).flatMap((document) => (document.toJS() as unknown) ?? []);
}
