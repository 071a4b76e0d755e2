import type { JobSpec, SetUpReport } from '../holder-protocol.js';
import { type InstallResult, provideInstall } from '../installs/install.js';
import { InstallView } from '../installs/view.js';
import { lastLineOf } from '../outcomes.js';
import { removeSecretFiles, writeSecretFiles } from './secret-files.js';
import { Services } from './services.js';
import { runShell, type Surroundings } from './surroundings.js';

const KILLED = 137;

export interface SetUpFailure {
  step: 'install' | 'service' | 'set-up';
  /** A sentence without its end, such as "The set-up command exited with 1". */
  what: string;
  remedy: string;
  command: string;
  output: string;
}

export const sentenceOf = ({ what, output, remedy }: SetUpFailure) =>
  `${what}${lastLineOf(output)}; ${remedy}, or change it in the project's settings.`;

/** All that comes before a job's agent or command: the install, secret files, services and set-up command. */
export class SetUp {
  view?: InstallView;
  private readonly services: Services;

  constructor(
    private readonly spec: JobSpec,
    private readonly surroundings: Surroundings,
  ) {
    this.services = new Services(surroundings);
  }

  /** Stops at the first step that fails. */
  async run(): Promise<SetUpFailure | undefined> {
    const failed = await this.install();
    // These come after the install, whose view would hide or replace them.
    await writeSecretFiles(this.spec.files, this.surroundings.network.enter(this.spec.shell));
    return failed ?? (await this.startServices()) ?? (await this.runCommand());
  }

  get report(): SetUpReport {
    const { setupCommand, files, services } = this.spec;
    const onlyInstall = !setupCommand && files.length + services.length === 0;
    return {
      overlays: this.view?.overlays,
      untouched: onlyInstall && this.view?.hasCopies === false,
    };
  }

  /** A throwaway checkout needs no tidying, and its HOME may be another reviewer's too. */
  async undo(): Promise<void> {
    const { files, shell, inWorktree } = this.spec;
    await this.services.stop();
    if (!inWorktree) return;
    await removeSecretFiles(files, this.surroundings.network.enter(shell));
    await this.view?.saveWork();
  }

  private async install(): Promise<SetUpFailure | undefined> {
    const { spec, surroundings } = this;
    if (!spec.install) return undefined;
    const { command, confinement, files, kept } = spec.install;
    const run = async () => {
      const ran = await runShell({ name: 'install', script: command }, confinement, surroundings);
      // An install that lost a process to a limit must not be kept for other jobs.
      return ran.exitCode === 0 && surroundings.limits.look() ? { ...ran, exitCode: KILLED } : ran;
    };
    const runInCheckout = () =>
      writeSecretFiles(files, confinement)
        .then(run)
        .finally(() => removeSecretFiles(files, confinement));
    const { exitCode, output, wasKept }: InstallResult = kept
      ? await provideInstall(kept, { confinement, files, run, ...surroundings })
      : await runInCheckout();
    if (exitCode !== 0) {
      const what = `The install command exited with ${exitCode}`;
      const remedy = 'make it pass with only its input files and its own secrets';
      return { step: 'install', what, remedy, command, output };
    }
    if (!kept || spec.installOnly) return undefined;
    this.view = new InstallView(kept, spec.shell, surroundings.network);
    await this.view.show(surroundings.signal);
    if (wasKept) surroundings.spool.add({ notice: 'Using the install that this runner has kept.' });
    return undefined;
  }

  private async startServices(): Promise<SetUpFailure | undefined> {
    const { services, shell } = this.spec;
    for (const service of services) {
      const failed = await this.services.start(service, this.surroundings.network.enter(shell));
      if (!failed) continue;
      const what = `The service ${service.name} ${failed.what}`;
      const remedy = 'make it start in a fresh clone';
      return { step: 'service', what, remedy, command: service.command, output: failed.output };
    }
    return undefined;
  }

  private async runCommand(): Promise<SetUpFailure | undefined> {
    const { setupCommand: command, shell } = this.spec;
    if (!command) return undefined;
    const step = 'set-up';
    const ran = await runShell({ name: step, script: command }, shell, this.surroundings);
    if (ran.exitCode === 0) return undefined;
    const what = `The set-up command exited with ${ran.exitCode}`;
    return { step, what, remedy: 'make it pass in a fresh clone', command, output: ran.output };
  }
}
