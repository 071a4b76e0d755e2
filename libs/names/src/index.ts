/** A card's key begins with its project's: `C-42` belongs to `C`. */
export function projectOfCard(card: string): string {
  return card.replace(/-.*/s, '');
}

/** A field's name as protos, update masks and tables spell it. */
export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
