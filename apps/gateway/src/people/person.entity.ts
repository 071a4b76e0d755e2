import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';

@Entity('person')
export class PersonRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('boolean') admin!: boolean;
  @CreateDateColumn({ type: 'timestamptz' }) createTime!: Date;
}
