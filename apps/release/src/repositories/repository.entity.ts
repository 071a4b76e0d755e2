import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ForgeSettings, MergeMethod } from '../forges/forge.js';

/** The table also holds when the project is next reconciled, which only the Scheduler touches. */
@Entity('repositories')
export class RepositoryRow {
  @PrimaryColumn('text') project!: string;
  @Column('text') forge!: ForgeSettings['kind'];
  @Column('text') url!: string;
  @Column('text') baseBranch!: string;
  @Column('text', { nullable: true }) apiUrl!: string | null;
  @Column('bytea', { nullable: true }) sealedCredential!: Buffer | null;
  /** Set if the credential is a GitHub App's. */
  @Column('text', { nullable: true }) appId!: string | null;
  @Column('bytea') sealedWebhookSecret!: Buffer;
  @Column('text') mergeMethod!: MergeMethod;
  @Column('text', { array: true }) expectedChecks!: string[];
}
