import { Column, Entity, PrimaryColumn } from 'typeorm';

/** How a project's work is checked, as the board last said. */
@Entity('check_settings')
export class CheckSettingsEntity {
  @PrimaryColumn('text') project!: string;
  @Column('text') setupCommand!: string;
  /** Empty in a project that has no checks. */
  @Column('text') command!: string;
}
