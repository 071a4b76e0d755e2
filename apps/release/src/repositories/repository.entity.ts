import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import type { ForgeKind } from '#forge-kinds';
import type { Identity } from '#git';
import { noSuchProject } from '#service';
import type { MergeMethod } from '../forges/forge.js';

/** The table also has `woken` and `due_time`, which WakeupsService and the Scheduler use. */
@Entity('repositories')
export class RepositoryEntity {
  @PrimaryColumn('text') project!: string;
  /** A later project with the same key gets a new id. */
  @Column('text') id!: string;
  @Column('text') forge!: ForgeKind;
  @Column('text') url!: string;
  @Column('text') baseBranch!: string;
  @Column('text', { nullable: true }) apiUrl!: string | null;
  @Column('bytea', { nullable: true }) sealedCredential!: Buffer | null;
  /** Set if the credential is a GitHub App's. */
  @Column('text', { nullable: true }) appId!: string | null;
  @Column('bytea') sealedWebhookSecret!: Buffer;
  @Column('text') mergeMethod!: MergeMethod;
  @Column('text', { array: true }) expectedChecks!: string[];
  /** Set if an owner has named a commit author. */
  @Column('jsonb', { nullable: true }) commitAuthor!: Identity | null;
  /** The default commit author on a hosted forge, cached after the first lookup. */
  @Column('jsonb', { nullable: true }) forgeAccount!: Identity | null;
  @Column('boolean') signCommits!: boolean;
  /** The key is kept while signing is off, since the forge knows its public half. */
  @Column('bytea', { nullable: true }) sealedSigningKey!: Buffer | null;
  @Column('text') signingPublicKey!: string;
  @Column('integer') settingsVersion!: number;
}

export async function requireRepository(manager: EntityManager, project: string) {
  const row = await manager.findOneBy(RepositoryEntity, { project });
  if (!row) throw noSuchProject(project);
  return row;
}
