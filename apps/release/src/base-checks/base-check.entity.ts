import { Column, Entity } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { messageColumn } from '#database';
import { CheckRun } from '../checks/check.entity.js';

/** The checks of cards have another owner, so that each consumer handles only its own jobs. */
export const OWNER = 'base';

/** Stands where a card's key would. It is in capitals, because every service reads keys that way. */
export const baseKeyOf = (project: string) => `${project}-BASE`;

/** A check of a base commit, which all cards share. The table also has a rising `ordinal`. */
@Entity('base_checks')
export class BaseCheckEntity extends CheckRun {
  @Column(messageColumn(Job)) job!: Job;
}
