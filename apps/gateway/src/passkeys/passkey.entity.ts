import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('passkey')
export class PasskeyEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') personId!: string;
  @Column('text') name!: string;
  /** The authenticator's id for the passkey, in base64url. */
  @Column('text') credentialId!: string;
  @Column('bytea') publicKey!: Buffer;
  /** The signature counter. A repeated number reveals a cloned authenticator. */
  @Column('float8') counter!: number;
  @Column('timestamptz') createTime!: Date;
  @Column('timestamptz', { nullable: true }) lastUseTime!: Date | null;
}
