// What in a query can give other rows each time that it runs. A view, or a tie in an ordering, does not show here.
import { type Node, statementsIn } from './structure.ts';
import { keyword, type Syntax } from './tokens.ts';

/** `clock`: it changes with the time. `chance`: one run may agree with the other side, and the next not. */
export type Unsteady = { readonly text: string; readonly by: 'clock' | 'chance' };

const CLOCK_WORDS = /^(current_(timestamp|date|time)|localtime(stamp)?)$/;
const CLOCK_CALLS = /^(now|today|getdate|get_current_timestamp)$/;
const CHANCE_CALLS = /^(rand|randn|random|uuid|uuidv\d|gen_random_uuid|shuffle|monotonically_increasing_id)$/;

function* unsteadyIn(nodes: readonly Node[]): Iterable<Unsteady> {
  let ordered = false;
  for (const [at, node] of nodes.entries()) {
    if (node.inner) yield* unsteadyIn(node.inner);
    const [before, word, next] = [keyword(nodes[at - 1]), keyword(node), keyword(nodes[at + 1])];
    if (before === '.' || before === 'as') continue;
    ordered ||= word === 'order' && next === 'by';
    if (CLOCK_WORDS.test(word)) yield { text: word, by: 'clock' };
    if (next === '(' && CLOCK_CALLS.test(word)) yield { text: `${word}()`, by: 'clock' };
    if (next === '(' && CHANCE_CALLS.test(word)) yield { text: `${word}()`, by: 'chance' };
    if (word === 'tablesample' || (word === 'using' && next === 'sample')) yield { text: 'a sample', by: 'chance' };
    if (word === 'limit' && /^[1-9]/.test(next) && !ordered) yield { text: 'LIMIT without ORDER BY', by: 'chance' };
  }
}

export function unsteadyParts(query: string, syntax: Syntax): Unsteady[] {
  return statementsIn(query, syntax).flatMap((nodes) => [...unsteadyIn(nodes)]);
}
