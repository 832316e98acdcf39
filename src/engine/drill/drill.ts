import type { ExportRequest, Subject, WholeRow } from '../../model/drill.ts';
import { Problem } from '../../model/errors.ts';
import type { BreakdownFacts, ListedRowFacts, RowGap, RowListFacts, SegmentFacts } from '../../model/facts.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { type Raw, show } from '../../model/values.ts';
import { equals } from '../../queries/conditions.ts';
import { type Column, fromClause } from '../../queries/scan.ts';
import { balanced } from '../../queries/sql.ts';
import { largestStatement, rowsStatement } from '../../queries/statements/rows.ts';
import type { Account } from '../explain/account.ts';
import { type Slicing, slicingOf } from '../explain/features.ts';
import { columnSubject, keySubjects, readSegmentSample, type SubjectKeys } from '../explain/segment-sample.ts';
import { Locator } from '../explain/segments/locator.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { columnIfAny, comparedColumns, type Plan } from '../plan/plan.ts';
import { fetchRows, type KeyRows, shownKey, valuesAt, withKey } from '../rows/fetch-rows.ts';
import { type Difference, listsAll } from '../rows/finding.ts';
import { lowestFirst } from '../rows/hashes.ts';
import { judgeValues } from '../rows/multisets.ts';
import { judgeLabels } from '../rows/relabelled/judge.ts';
import { sharedRows } from '../rows/shared-rows.ts';
import type { Findings } from '../run.ts';
import type { QuerySession } from '../runner.ts';
import { type Evidence, largestGapFirst } from '../verdict/verdict.ts';
import { breakdown } from './breakdown.ts';
import { contextColumns, contextOfDifferences, shownContext } from './context.ts';
import { exportDifferences } from './export.ts';
import { rowGap } from './row-gap.ts';

const LARGEST_VALUES = 200;
const COPIES_SHOWN = 50;

/** Questions about a comparison that has ended. */
export class Drill {
  readonly #spec: TableSpec;
  readonly #plan: Plan;
  readonly #keys: KeyCounts;
  readonly #findings: Findings;
  /** The keys of the rows that were handed out, by hash. */
  readonly #handed = new Map<string, readonly Raw[]>();

  constructor(spec: TableSpec, findings: Findings) {
    if (!findings.plan || !findings.keys)
      throw new Problem('input', 'The comparison stopped before it had matched any rows.');
    this.#spec = spec;
    this.#plan = findings.plan;
    this.#keys = findings.keys;
    this.#findings = findings;
  }

  async breakdown(session: QuerySession, subject: Subject): Promise<BreakdownFacts> {
    const keys = this.#subjectKeys(subject);
    const slicing = this.#slicing();
    const known = this.#findings.explanation?.segmentSample;
    const sample =
      known?.dimensions.length === slicing.dimensions.length && known.keysOf(keys).length === keys.hashes.length
        ? known
        : await readSegmentSample(session, this.#keys, [keys], slicing, []);
    const measure = 'column' in subject ? this.#evidence(subject.column).column : undefined;
    const barred = (measure && this.#account(measure.name)?.barred) ?? new Set(measure && [measure]);
    const reported = this.#segments(subject);
    const segments = reported.length > 0 ? reported : new Locator(sample, keys, barred).segments();
    const dimensions = slicing.dimensions.filter(({ column }) => !barred.has(column));
    const columnNamed = (name: string) => this.#evidence(name).column;
    return breakdown(session, this.#keys, { sample, subject: keys, measure, dimensions, segments, columnNamed });
  }

  async rows(session: QuerySession, subject: Subject): Promise<RowListFacts> {
    const keys = this.#subjectKeys(subject);
    return 'column' in subject
      ? this.#differingRows(session, keys, this.#evidence(subject.column))
      : this.#rowsOfKeys(session, keys);
  }

  async #differingRows(session: QuerySession, keys: SubjectKeys, evidence: Evidence): Promise<RowListFacts> {
    const { column, finding } = evidence;
    const segmentSample = this.#findings.explanation?.segmentSample;
    const differences = largestGapFirst(column, [
      ...finding.differences,
      ...(await this.#amongLargest(session, evidence)),
    ]);
    const context = this.#context(keys, column);
    const values = await contextOfDifferences(session, this.#keys.table, context, column, differences, segmentSample);
    return {
      context: context.map(({ name }) => name),
      rows: differences.map((each, index) => this.#listed(column, each, values[index] ?? [])),
      total: Math.max(keys.total, differences.length),
      sampled: differences.length < keys.total,
    };
  }

  async #rowsOfKeys(session: QuerySession, keys: SubjectKeys): Promise<RowListFacts> {
    const { side, hashes, total } = keys;
    const { table } = this.#keys;
    const context = this.#context(keys);
    const fetched = await fetchRows(session, table, context, lowestFirst(hashes));
    const rows = [...fetched.rows].map(([handle, found]) => ({
      handle,
      key: this.#hand(handle, shownKey(table, found)),
      context: shownContext(context, side, fetched.columns, found[side][0]),
      copies: both((each) => found[each].length),
    }));
    const most = ({ copies }: ListedRowFacts) => Math.max(copies.old, copies.new);
    rows.sort((a, b) => most(b) - most(a));
    return { context: context.map(({ name }) => name), rows, total, sampled: rows.length < total };
  }

  exportDifferences(session: QuerySession, request: ExportRequest<RowGap>): Promise<void> {
    const keys = this.#keys;
    const settings = { session, keys, shared: sharedRows(keys, session.limits), exact: true, onProgress() {} };
    return exportDifferences(settings, [...this.#findings.evidence.values()], request);
  }

  async wholeRow(session: QuerySession, handle: string): Promise<WholeRow> {
    const { table } = this.#keys;
    const columns = withKey(
      table,
      comparedColumns(this.#plan).filter((column) => this.#findings.evidence.has(column)),
    );
    const hashes = { old: handle, new: this.#keys.near?.partners.get(handle) ?? handle };
    const answers = await session.askBoth((side) =>
      rowsStatement(table, side, columns, { hashes: [String(BigInt(hashes[side]))], limit: session.limits.fetchRows }),
    );
    const rows: KeyRows = both((side) => answers[side].map(({ values }) => values));
    const cells = columns.map((column, index) => {
      const values = valuesAt(rows, index);
      const shown = both((side) => values[side].slice(0, COPIES_SHOWN).map((raw) => show(column.rule, side, raw)));
      return {
        column: column.name,
        ...shown,
        differs: this.#differs(column, values),
      };
    });
    return { key: this.#hand(handle, shownKey(table, rows)), copies: both((side) => rows[side].length), cells };
  }

  /** Goes by way of the hash, so that a key which one side stores with fewer digits is found on both. */
  async lookUp(session: QuerySession, key: readonly Raw[]): Promise<WholeRow> {
    const { table } = this.#keys;
    const names = table.key.columns.map(({ name }) => name);
    if (key.length !== names.length)
      throw new Problem('input', `Give one value for each key column: ${names.join(', ')}.`);
    const found = await session.askBoth((side) =>
      rowsStatement(table, side, [], { condition: this.#matching(key)[side], limit: 1 }),
    );
    const hash = (found.old[0] ?? found.new[0])?.hash;
    return hash ? this.wholeRow(session, hash) : { key, copies: both(() => 0), cells: [] };
  }

  rowsSql(handles: readonly string[]): Both<string> {
    const { table } = this.#keys;
    const keys = handles.map((handle) => this.#handed.get(handle)).filter((key) => key !== undefined);
    return both((side) => {
      const { relation, publicRelation = relation, columns } = this.#plan.sources[side];
      const quote = table.dialects[side].identifier;
      const shown = columns.some(({ sql }) => sql)
        ? columns.map(({ name, sql }) => `${sql ?? quote(name)} AS ${quote(name)}`)
        : ['*'];
      const rows = keys.length
        ? balanced(
            keys.map((key) => `(${this.#matching(key)[side]})`),
            'OR',
          )
        : 'FALSE';
      return `SELECT ${shown.join(', ')} FROM ${fromClause(publicRelation, [...table.conditions[side], rows])}`;
    });
  }

  #differs(column: Column, values: Both<readonly Raw[]>): boolean {
    const { floor = 0, mapping } = this.#findings.evidence.get(column) ?? {};
    if (!column.relabelled) return judgeValues({ rule: column.rule, floor }, values).agreement === 'different';
    return mapping !== undefined && judgeLabels(column, mapping, values).agreement === 'different';
  }

  #matching(key: readonly Raw[]): Both<string> {
    const {
      dialects,
      key: { columns },
    } = this.#keys.table;
    return both((side) =>
      columns.map((column, index) => equals(dialects[side], side, column, key[index] ?? null) ?? 'FALSE').join(' AND '),
    );
  }

  #slicing(): Slicing {
    const dateColumn = columnIfAny(this.#plan, this.#spec.dateColumn);
    return slicingOf([...this.#findings.evidence.values()], dateColumn, this.#keys.table.key.columns);
  }

  #account(name: string): Account | undefined {
    return this.#findings.explanation?.accounts.get(this.#evidence(name).column);
  }

  /** As in the result. */
  #segments(subject: Subject): readonly SegmentFacts[] {
    const found =
      'column' in subject ? this.#account(subject.column)?.facts : this.#findings.explanation?.findings[subject.keys];
    return found?.segments ?? [];
  }

  #context(keys: SubjectKeys, ...subject: Column[]): Column[] {
    const locating = this.#segments(keys.subject).flatMap(({ conditions }) =>
      conditions.map(({ column }) => this.#evidence(column).column),
    );
    return contextColumns(this.#slicing().dimensions, locating, withKey(this.#keys.table, subject));
  }

  #evidence(name: string): Evidence {
    const evidence = [...this.#findings.evidence.values()].find(({ column }) => column.name === name);
    if (!evidence) throw new Problem('input', `Column ${name} was not compared.`);
    return evidence;
  }

  #subjectKeys(subject: Subject): SubjectKeys {
    if ('column' in subject) return columnSubject(this.#evidence(subject.column));
    const none = { subject, side: subject.keys.endsWith('old') ? 'old' : 'new', hashes: [], total: 0 } as const;
    return keySubjects(this.#keys).find((each) => each.subject.keys === subject.keys) ?? none;
  }

  /** A sample would miss the few largest gaps, and those are nearly always on the largest values. */
  async #amongLargest(session: QuerySession, { column, finding, floor }: Evidence): Promise<Difference[]> {
    if (listsAll(finding) || column.rule.kind !== 'number') return [];
    const { table } = this.#keys;
    const largest = await session.askBoth((side) => largestStatement(table, side, column, LARGEST_VALUES));
    const known = new Set(finding.differences.map(({ hash }) => hash));
    const hashes = lowestFirst(SIDES.flatMap((side) => largest[side])).filter((hash) => !known.has(hash));
    const fetched = await fetchRows(session, table, [column], hashes);
    return [...fetched.rows].flatMap(([hash, rows]) => {
      const judged = judgeValues({ rule: column.rule, floor }, valuesAt(rows, fetched.columns.indexOf(column)));
      const copies = both((side) => rows[side].length);
      return judged.agreement === 'different' ? [{ ...judged, hash, key: shownKey(table, rows), copies }] : [];
    });
  }

  #listed({ rule }: Column, difference: Difference, context: readonly Raw[]): ListedRowFacts {
    const shown = both((side) => show(rule, side, difference[side]));
    return {
      handle: difference.hash,
      key: this.#hand(difference.hash, difference.key),
      ...shown,
      gap: rowGap(rule.kind, shown),
      context,
      copies: difference.copies,
    };
  }

  #hand(hash: string, key: readonly Raw[]): readonly Raw[] {
    this.#handed.set(hash, key);
    return key;
  }
}
