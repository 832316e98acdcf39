// A relabelled column's values as 64-bit numbers, so that millions of them take little room.
import type { ColumnType } from '../../../model/column-type.ts';
import type { Side } from '../../../model/sides.ts';
import { inForms } from '../../../model/text-forms.ts';
import { parseFloating, type Raw } from '../../../model/values.ts';
import type { Column } from '../../../queries/scan.ts';

/** Engines spell these types each in their own way, which must not decide a tie. */
function spelledAlike(text: string, type: ColumnType | undefined): string {
  if (type?.family === 'float') return String(parseFloating(text));
  if (type?.family === 'exact' && type.scale > 0) return text.replace(/^(-?)\./, '$10.');
  if (type?.family !== 'timestamp') return text;
  return text.replace(/( UTC|\+00)$/, '').replace(/(\.\d*[1-9])0+$|\.0+$/, '$1');
}

/** The value under the column's other rules. */
export function labelOf({ rule, relabelled }: Column, side: Side, raw: Raw): Raw {
  if (raw === null) return null;
  const text = spelledAlike(raw, relabelled?.[side]);
  return rule.kind === 'text' && rule.forms ? inForms(text, rule.forms) : text;
}

export type Id = readonly [high: number, low: number];

function stirred(bits: number, factor: number): number {
  const product = Math.imul(bits, factor);
  return product ^ (product >>> 15);
}

/** Each step can be undone, so two texts meet only by chance. The last rounds spread the last character. */
export function idOf(label: string): Id {
  let high = label.length;
  let low = 0x9e3779b1;
  for (let at = 0; at < label.length + 2; at++) {
    high = stirred(high + low + (at < label.length ? label.charCodeAt(at) : 0), 0x85ebca6b);
    low = stirred(low ^ high, 0xc2b2ae35);
  }
  return [high >>> 0, low >>> 0];
}
