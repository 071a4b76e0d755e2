import { Injectable } from '@nestjs/common';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { Database } from '#database';
import { type Caller, Signer } from '#identity';
import { Peers } from '#service';

@Injectable()
export class Projects {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  /** An admin passes every role check, even for a key that is a typing mistake. */
  async mustExist(project: string, caller: Caller): Promise<void> {
    const { manager } = this.database;
    const known = await manager.query<unknown[]>('SELECT FROM project WHERE key = $1', [project]);
    if (known.length > 0) return;
    // The event of a project that was created a moment ago may still be on its way.
    const token = await this.signer.sign(caller);
    await this.peers.client(ProjectServiceDefinition).getProject({ project }, { token });
  }
}
