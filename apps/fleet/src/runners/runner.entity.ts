import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Advertisement } from '#contracts/dispatcher/v1/runner';
import type { Runner } from '#contracts/fleet/v1/fleet';
import { messageColumn } from '#database';

@Entity('runner')
export class RunnerEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text') credentialHash!: string;
  @Column('text', { array: true }) allowedProjects!: string[];
  @Column('text', { array: true }) allowedTags!: string[];
  @Column('text', { nullable: true }) pool!: string | null;
  @Column('boolean') ephemeral!: boolean;
  @Column('boolean') draining!: boolean;
  @Column('boolean') connected!: boolean;
  @Column('timestamptz') changeTime!: Date;
  @Column(messageColumn(Advertisement)) advertisement!: Advertisement | null;
}

export function runnerOf(row: RunnerEntity): Runner {
  const { id, name, allowedProjects, allowedTags, ephemeral, draining, connected, changeTime } =
    row;
  const advertisement = row.advertisement ?? undefined;
  return {
    id,
    name,
    allowedProjects,
    allowedTags,
    ephemeral,
    draining,
    connected,
    changeTime,
    advertisement,
  };
}
