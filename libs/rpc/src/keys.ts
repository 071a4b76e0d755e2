/** A card's key begins with its project's: `C-42` belongs to `C`. */
export function projectOfCard(card: string): string {
  return card.replace(/-.*/s, '');
}
