import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The table also holds when the project is next reconciled, which only the Scheduler touches. */
@Entity('repositories')
export class RepositoryRow {
  @PrimaryColumn('text') project!: string;
  @Column('text') forge!: 'git';
  @Column('text') url!: string;
  @Column('text') baseBranch!: string;
}
