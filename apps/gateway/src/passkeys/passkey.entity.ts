import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Migration } from '#database';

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

export const passkeyMigration: Migration = {
  name: 'Passkeys1798790001000',
  sql: `
    CREATE TABLE passkey (
      id text PRIMARY KEY,
      person_id text NOT NULL REFERENCES person,
      name text NOT NULL,
      credential_id text NOT NULL UNIQUE,
      public_key bytea NOT NULL,
      counter float8 NOT NULL,
      create_time timestamptz NOT NULL,
      last_use_time timestamptz
    );
    CREATE INDEX ON passkey (person_id);

    CREATE TABLE passkey_challenge (
      challenge text PRIMARY KEY,
      -- The id of the person who is adding a passkey, or empty for a sign-in.
      person_id text NOT NULL,
      expire_time timestamptz NOT NULL
    );
    CREATE INDEX ON passkey_challenge (expire_time);`,
};
