// `compare: relabelled`: each side's values are only labels, so they are read as text whatever their types.
import { PLAIN_TEXT } from '../../model/column-type.ts';
import { Problem } from '../../model/errors.ts';
import { sameName } from '../../model/names.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import type { ColumnSpec, TableSpec } from '../../model/spec.ts';
import type { Dialect } from '../../queries/dialect.ts';
import type { Column } from '../../queries/scan.ts';
import { isContainer, type Paired, type SideColumn } from './pairing.ts';
import { pairUnderRules } from './rules.ts';

type Pairing = Partial<Paired> & {
  readonly settings: ColumnSpec;
  readonly asKey?: Column;
};

function asLabels({ name, type, sql, textSql, parsed }: SideColumn, dialect: Dialect): SideColumn {
  const labels = (text: string) => ({ name, type, sql: text, parsed: PLAIN_TEXT });
  // A guessed type could make one number of two hashes.
  if (textSql !== undefined) return labels(textSql);
  if (parsed.family === 'text') return labels(parsed.padded ? dialect.trimTrailingSpaces(dialect.text(sql)) : sql);
  if (parsed.family === 'binary') return labels(dialect.lowerHex(sql));
  return labels(
    parsed.family === 'float' ? `CASE WHEN ${sql} = 0 THEN '0' ELSE ${dialect.text(sql)} END` : dialect.text(sql),
  );
}

/** Pairs a column's sides under all of its rules. */
export function pairColumn(
  name: string,
  stored: Both<SideColumn>,
  dialects: Both<Dialect>,
  settings: ColumnSpec,
  spec: TableSpec,
): Pairing {
  const paired = (sides: Both<SideColumn>) => pairUnderRules(name, sides, dialects, settings, spec.tolerance);
  const plain = paired(stored);
  if (!settings.compare?.includes('relabelled')) return { settings, ...plain };

  const spelledOut = Object.entries(spec.columns ?? {}).some(
    ([setting, { compare }]) => sameName(setting, name) && compare?.includes('relabelled'),
  );
  const nested = SIDES.some((side) => isContainer(stored[side]));
  if (nested && spelledOut) {
    throw new Problem(
      'input',
      `The config sets compare: relabelled on column ${name}, but that is not for arrays, maps or structs.`,
    );
  }
  // A rule for many columns gives way where one of them is named as the key or the date.
  const asKey = spelledOut ? undefined : plain?.column;
  const picksRows = [...(spec.key?.columns ?? []), spec.dateColumn ?? ''].some((each) => sameName(each, name));
  if (nested || (asKey && picksRows)) {
    return {
      settings: { ...settings, compare: settings.compare.filter((rule) => rule !== 'relabelled') },
      ...plain,
      asKey,
    };
  }

  const { column } = paired(both((side) => asLabels(stored[side], dialects[side]))) as Paired;
  const changed = JSON.stringify(stored.old.parsed) !== JSON.stringify(stored.new.parsed);
  const relabelled = both((side) => (stored[side].textSql === undefined ? stored[side].parsed : PLAIN_TEXT));
  const blank = SIDES.some((side) => stored[side].blank);
  return { settings, column: { ...column, relabelled }, notes: changed && !blank ? ['type_changed'] : [], asKey };
}

const PIN_ANOTHER = 'Pin a key of columns that kept their values';

export const relabelledKey = (name: string): Problem =>
  new Problem(
    'input',
    `The key names column ${name}, which is relabelled, so its values cannot match rows. ${PIN_ANOTHER}, or set compare: [] on ${name} if it kept its own.`,
  );

export const nothingLeftForKey = (): Problem =>
  new Problem(
    'input',
    `Every column is relabelled, so none can match rows. ${PIN_ANOTHER}, or add one with an SQL expression in the config.`,
  );
