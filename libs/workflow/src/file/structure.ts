import { type Document, isAlias, isCollection, isMap, isNode, isScalar, visit } from 'yaml';
import { canonicalKey } from './spelling.js';

/**
 * The most entries or aliases. It equals the limit on playbooks, and bounds what aliases expand to.
 */
const MOST = 500;

export interface StructureProblem {
  offset: number;
  message: string;
}

/** Finds the first node that is valid YAML, but too large or too ambiguous for a workflow. */
export function structureProblem(document: Document): StructureProblem | undefined {
  const anchors = new Set<string>();
  let aliases = 0;
  let problem: StructureProblem | undefined;
  const found = (node: unknown, message: string) => {
    problem = { offset: (isNode(node) && node.range?.[0]) || 0, message };
    return visit.BREAK;
  };

  visit(document, {
    Node(_, node) {
      if (isAlias(node)) {
        if (++aliases > MOST) return found(node, `A file has at most ${MOST} aliases.`);
        if (anchors.has(node.source)) return undefined;
        return found(node, `There is no anchor &${node.source} above this alias.`);
      }
      if (node.anchor) anchors.add(node.anchor);
      if (isCollection(node) && node.items.length > MOST) {
        return found(node, `A list or map has at most ${MOST} entries.`);
      }
      const keys = new Set<string>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) return found(key ?? node, 'A key must be a word.');
        const word = key.source ?? '';
        if (keys.has(canonicalKey(word)))
          return found(key, `The key "${word}" is given twice; keep one.`);
        keys.add(canonicalKey(word));
      }
      return undefined;
    },
  });
  return problem;
}
