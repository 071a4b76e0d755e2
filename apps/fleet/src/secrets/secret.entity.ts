import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('secret')
export class SecretEntity {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('text') name!: string;
  @Column('bytea') sealed!: Buffer;
  @Column('text', { array: true }) jobs!: string[];
  @Column('text') setter!: string;
  @Column('timestamptz') setTime!: Date;
}
