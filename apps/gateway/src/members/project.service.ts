import { Injectable } from '@nestjs/common';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { Database } from '#database';
import { type Caller, Signer } from '#identity';
import { Peers } from '#service';

@Injectable()
export class ProjectService {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  /** Refuses an unknown project. Role checks do not: an admin passes them even for a mistyped key. */
  async mustExist(project: string, caller: Caller): Promise<void> {
    const { manager } = this.database;
    const known = await manager.query<unknown[]>('SELECT FROM project WHERE key = $1', [project]);
    if (known.length > 0) return;
    // Ask the board, since the event of a project created a moment ago may not have arrived.
    const token = await this.signer.sign(caller);
    await this.peers.client(ProjectServiceDefinition).getProject({ project }, { token });
  }
}
