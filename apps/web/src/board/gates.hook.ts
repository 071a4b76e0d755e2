import { skipToken, useQuery } from '@connectrpc/connect-query';
import { CardService } from '#browser-contracts/board/v1/card_service';

export interface Gate {
  state: 'open' | 'override' | 'closed';
  /** Why it is not open. */
  sentence?: string;
}

/** What the board would say to a move of this card, by column. Nothing, until it has answered. */
export function useGates(card: string | undefined) {
  const { data } = useQuery(CardService.method.getDestinations, card ? { card } : skipToken, {
    gcTime: 0,
  });
  return (slug: string): Gate | undefined => {
    const destination = data?.destinations.find(({ column }) => column === slug);
    if (!destination) return undefined;
    const { refusal } = destination;
    if (!refusal) return { state: 'open' };
    return {
      state: refusal.reason === 'WIP_LIMIT' ? 'override' : 'closed',
      sentence: refusal.message,
    };
  };
}
