import { Column, Entity, PrimaryColumn } from 'typeorm';
import { JobEnvironment } from '#contracts/board/v1/environment';
import { Project } from '#contracts/board/v1/project';
import { messageColumn } from '#database';
import type { Budgets, Workflow } from '#workflow';

export interface WorkflowEdit {
  /** The project's version after the latest change of the workflow. */
  version: number;
  /** Who made that change from a file, and on which version that file was based. */
  file?: { author: string; basedOn: number };
}

@Entity('projects')
export class ProjectEntity {
  @PrimaryColumn('text') key!: string;
  @Column('text') name!: string;
  @Column('text') setupCommand!: string;
  @Column('text') checkCommand!: string;
  @Column('integer') maxRounds!: number;
  @Column('boolean') autoMerge!: boolean;
  @Column('boolean') mergeUnchecked!: boolean;
  @Column('boolean') humanReview!: boolean;
  @Column('boolean') askFirst!: boolean;
  @Column('boolean') stacking!: boolean;
  @Column('jsonb') budgets!: Budgets;
  @Column('text', { array: true }) tags!: string[];
  @Column('text') branchTemplate!: string;
  @Column('text') messageTemplate!: string;
  @Column(messageColumn(JobEnvironment)) environment!: JobEnvironment;
  @Column('boolean') sample!: boolean;
  /** The project is being removed. Callers are told that it no longer exists. */
  @Column('boolean') removing!: boolean;
  @Column('text') creator!: string;
  @Column('integer') version!: number;
  @Column('jsonb') workflow!: Workflow;
  @Column('jsonb') workflowEdit!: WorkflowEdit;
  /** The number of the newest card. */
  @Column('integer') lastCard!: number;

  toMessage(): Project {
    return Project.create(this);
  }
}
