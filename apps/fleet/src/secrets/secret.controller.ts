import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import * as api from '#contracts/fleet/v1/secret';
import { Database, selectRows } from '#database';
import { type CallerOf, Cipher } from '#identity';
import { Refusal } from '#refusal';
import { fingerprintsOf } from '#secret-scan';
import { Allow, type Handlers, Peers, Serves } from '#service';
import {
  checkName,
  checkReplacement,
  checkSecret,
  chooseJobs,
  JOB_KINDS,
  MOST_SECRETS,
  readValue,
} from './secret-validation.js';
import { SecretEntity } from './secret.entity.js';

const cipherContext = (project: string, name: string) => `secret ${project}/${name}`;

function withoutValue({ name, jobs, setter, setTime }: SecretEntity): api.Secret {
  return { name, jobs, setter, setTime };
}

@Serves(api.SecretServiceDefinition)
export class SecretController implements Handlers<api.SecretServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly peers: Peers,
  ) {}

  @Allow({ person: 'owner', key: 'owner' })
  async setSecret(request: api.SetSecretRequest, caller: CallerOf<'person' | 'key'>) {
    const { project, name } = request;
    const value = readValue(request.value);
    checkSecret({ ...request, value });
    // The project must exist, or whoever later created one with this key would get the secret.
    await this.peers.client(ProjectServiceDefinition).getProject({ project });

    return this.database.transaction(async (tx) => {
      await tx.lock(`fleet secrets ${project}`);
      const earlier = await tx.findOneBy(SecretEntity, { project, name });
      checkReplacement(request, earlier);
      if (!earlier && (await tx.countBy(SecretEntity, { project })) >= MOST_SECRETS) {
        const sentence = `${project} has reached the limit of ${MOST_SECRETS} secrets; remove one first.`;
        throw new Refusal('FAILED_PRECONDITION', 'LIMIT', sentence);
      }
      const jobs = request.jobs.length > 0 ? [...new Set(request.jobs)] : earlier?.jobs;
      if (!jobs) throw chooseJobs('A new secret needs the kinds of job that get it');
      const sealed = this.cipher.encrypt(value, cipherContext(project, name));
      const row = { project, name, sealed, jobs, setter: caller.name, setTime: new Date() };
      await tx.upsert(SecretEntity, row, ['project', 'name']);
      return withoutValue(row);
    });
  }

  @Allow({ person: 'member', key: 'member' })
  async listSecrets({ project }: api.ListSecretsRequest) {
    const rows = await this.database.manager.find(SecretEntity, {
      where: { project },
      order: { name: 'ASC' },
    });
    return { secrets: rows.map(withoutValue), jobKinds: JOB_KINDS };
  }

  @Allow({ person: 'owner', key: 'owner' })
  async removeSecret({ project, name }: api.RemoveSecretRequest) {
    checkName(name);
    const { affected } = await this.database.manager.delete(SecretEntity, { project, name });
    if (affected) return;
    // The name is not repeated, because the audit log keeps this sentence.
    const sentence = `${project} has no secret of that name; it may have been removed already.`;
    throw new Refusal('NOT_FOUND', 'NO_SECRET', sentence);
  }

  @Allow({ runner: true })
  async getAttemptSecrets({ attempt }: api.GetAttemptSecretsRequest, caller: CallerOf<'runner'>) {
    const queue = this.peers.client(QueueServiceDefinition);
    const { runner, live, project, kind } = await queue.getAttempt({ attempt, runner: caller.id });
    if (runner !== caller.id || !live) {
      const sentence = 'This is no live attempt of this runner; stop working on it.';
      throw new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', sentence);
    }
    const rows = await selectRows(this.database.manager, SecretEntity, 'WHERE project = $1', [
      project,
    ]);
    const valuesFor = (job: string) =>
      Object.fromEntries(
        rows.filter(({ jobs }) => jobs.includes(job)).map((row) => [row.name, this.decrypt(row)]),
      );
    return { variables: valuesFor(kind), installVariables: valuesFor('install') };
  }

  /** A secret that cannot be decrypted was not given to any job either. */
  @Allow({ runner: true })
  async listSecretFingerprints({ project }: api.ListSecretFingerprintsRequest) {
    const rows = await this.database.manager.findBy(SecretEntity, { project });
    const fingerprints = rows.flatMap(({ name, sealed }) =>
      fingerprintsOf(name, this.cipher.tryDecrypt(sealed, cipherContext(project, name)) ?? ''),
    );
    return { fingerprints };
  }

  private decrypt({ project, name, sealed }: SecretEntity): string {
    const value = this.cipher.tryDecrypt(sealed, cipherContext(project, name));
    if (value !== undefined) return value;
    const sentence = `The secret ${name} cannot be decrypted with the server's encryption key; restore the key that it was set under, or set the secret again.`;
    throw new Refusal('FAILED_PRECONDITION', 'UNREADABLE_SECRET', sentence);
  }
}
