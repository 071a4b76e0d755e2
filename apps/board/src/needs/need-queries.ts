import type { EntityManager } from 'typeorm';
import { type Caller, hasRole, ROLES } from '#identity';
import type { readPage } from '#paging';
import { Refusal } from '#refusal';
import { CardEntity } from '../storage/card.entity.js';

/** The cards that wait for a role which this caller has in their project. */
export function cardsNeeding(db: EntityManager, caller: Caller, onlyProject = '') {
  const rolesIn = (project: string) => ROLES.filter((role) => hasRole(caller, project, role));
  const named = 'roles' in caller ? Object.keys(caller.roles) : [];
  const cards = db
    .createQueryBuilder(CardEntity, 'card')
    .where('card.needs IS NOT NULL')
    .andWhere(`(card.needs = ANY(:everywhere) OR card.project || ' ' || card.needs = ANY(:held))`, {
      everywhere: rolesIn('*'),
      held: named.flatMap((project) => rolesIn(project).map((role) => `${project} ${role}`)),
    });
  return onlyProject ? cards.andWhere('card.project = :onlyProject', { onlyProject }) : cards;
}

export const sortKeyOf = ({ neededAt, key }: CardEntity) => `${Number(neededAt)} ${key}`;

/** One more than a page of them. */
export function pageOfCards(
  cards: ReturnType<typeof cardsNeeding>,
  { after, size }: ReturnType<typeof readPage>,
) {
  if (after !== undefined) {
    const [, ms, key] = /^(\d{1,14}) (\S+)$/.exec(after) ?? [];
    const sentence = 'The page token is not one of this list; start again without it.';
    if (!ms) throw new Refusal('INVALID_ARGUMENT', 'PAGE_TOKEN', sentence);
    cards.andWhere('(card.neededAt, card.key) > (:time, :key)', { time: new Date(+ms), key });
  }
  return cards
    .orderBy('card.neededAt')
    .addOrderBy('card.key')
    .limit(size + 1)
    .getMany();
}
