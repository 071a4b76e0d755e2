import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { type Role, ROLES } from '#identity';
import { GatewaySettings } from '../settings.js';
import { ROLES_OF_PERSON } from './person-queries.js';

/** The current state of the person who made a key or a webhook, as Postgres renders it in JSON. */
export interface Maker {
  id: string;
  name: string;
  admin: boolean;
  operator: boolean;
  deactivated: boolean;
  signInTime: string;
  roles: Record<string, Role>;
}

const AS_MAKER = `json_build_object(
  'id', person.id, 'name', person.name, 'admin', admin, 'operator', operator,
  'deactivated', deactivated, 'signInTime', sign_in_time, 'roles', ${ROLES_OF_PERSON})`;

/** Selects the Maker of a row that has a `creator_id`. */
export const MAKER = `(SELECT ${AS_MAKER} FROM person WHERE person.id = creator_id)`;

/** The access that a key or a webhook was created with. */
interface Grant {
  /** Null means every project. */
  project: string | null;
  role: Role;
}

export interface Rights {
  roles: Record<string, Role>;
  /** Why the roles are less than the grant, as a clause for a message. */
  cause?: string;
  /** When the rights end, unless the maker signs in again first. */
  lapseTime?: Date;
}

/** Limits the rights of keys and webhooks to those that their makers have now. */
@Injectable()
export class DelegationService {
  constructor(private readonly settings: GatewaySettings) {}

  /** A grant with no maker belongs to the installation, and applies in full. */
  rightsOf(grant: Grant, maker?: Maker | null): Rights {
    if (!maker) return { roles: { [grant.project ?? '*']: grant.role } };
    const who = `its maker, ${maker.name},`;
    if (maker.deactivated) return { roles: {}, cause: `${who} has been deactivated` };
    const lapseTime = this.lapseTimeOf(maker);
    if (lapseTime && lapseTime <= new Date()) {
      const day = new Date(maker.signInTime).toISOString().slice(0, 10);
      const cause = `the identity provider has not confirmed ${who} since ${day}`;
      return { roles: {}, cause };
    }
    if (maker.admin) return { ...this.rightsOf(grant), lapseTime };

    const shared = Object.entries(maker.roles)
      .filter(([project]) => (grant.project ?? project) === project)
      .map(([project, role]) => [project, lowerOf(role, grant.role)] as const);
    const shortfall = limitationOf(grant, maker);
    const cause = shortfall && `${who} ${shortfall}`;
    return { roles: Object.fromEntries(shared), cause, lapseTime };
  }

  /** Returns the makers of these keys or webhooks, by person id. */
  async makersOf(manager: EntityManager, rows: { creatorId: string | null }[]) {
    const found = await manager.query<{ maker: Maker }[]>(
      `SELECT ${AS_MAKER} AS maker FROM person WHERE id = ANY ($1)`,
      [rows.map(({ creatorId }) => creatorId)],
    );
    return new Map<string | null, Maker>(found.map(({ maker }) => [maker.id, maker]));
  }

  /** Rights lapse only with single sign-on, and never for the operator, who does not use it. */
  private lapseTimeOf({ operator, signInTime }: Maker): Date | undefined {
    if (operator || !this.settings.OIDC_ISSUER) return undefined;
    return new Date(Date.parse(signInTime) + this.settings.KEY_LAPSE_MS);
  }
}

export const hasNoRights = ({ roles }: Rights) => Object.keys(roles).length === 0;

const lowerOf = (one: Role, other: Role) =>
  ROLES.indexOf(one) < ROLES.indexOf(other) ? one : other;

function limitationOf({ project, role }: Grant, { roles }: Maker): string | undefined {
  if (project === null) return 'is no longer an admin';
  const own = roles[project];
  if (!own) return `is no longer a member of ${project}`;
  return lowerOf(own, role) === role ? undefined : `now has only the role ${own} in ${project}`;
}
