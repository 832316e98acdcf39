/** How a corner shows in a model's SQL. Comments and Jinja are never looked at. */
export type Spot =
  /** A call to one of these functions, whose arguments (in lower case, counted from 0) fit the patterns. */
  | { readonly calls: readonly string[]; readonly arity?: number; readonly args?: Readonly<Record<number, RegExp>> }
  /** A global pattern over lower-case code in which the inside of every string is blank. */
  | { readonly code: RegExp; readonly unlessLineHas?: RegExp };

/** SQL that reads the same on each engine, or is the obvious port, and may answer differently. */
export type Corner = {
  readonly id: string;
  readonly group: 'dates' | 'division' | 'casts' | 'rounding' | 'nulls' | 'strings' | 'arrays';
  readonly title: string;
  /** SQL that several engines take as it stands. Where there is none, only engines with their own spelling are asked. */
  readonly sql?: string;
  /** What to write to get another engine's answer, for every engine that has no rewrites of its own. */
  readonly rewrites?: readonly string[];
  /** One sentence that is true of any two engines, so it names none and holds no SQL. A `Move` can say more. */
  readonly advice: string;
  readonly spots: readonly Spot[];
  /** The cause kinds that it typically produces. */
  readonly causes: readonly string[];
  /** The spelling of a number is the point, so `1.0E7` and `10000000.0` are two answers. */
  readonly spelling?: boolean;
  /** Most engines agree, so it is a hazard only to a project on an engine whose adapter lists it. */
  readonly rare?: boolean;
};

/** A corner as one engine is asked it. */
export type SpelledCorner = {
  readonly sql: string;
  /** One entry for each other answer there is. */
  readonly rewrites: readonly string[];
  /** The engine is known to refuse it, so it is sent in a statement of its own. */
  readonly refused: boolean;
};

/** Where an engine departs from the catalogue, by the corner's id. */
export type OwnCorners = Readonly<Record<string, Partial<SpelledCorner>>>;

/** What a dialect advises those who come to it from the `old` one or, without that, from any. */
export type Move = {
  readonly old?: string;
  readonly new: string;
  /** One sentence, by the corner's id. A corner that is left out keeps the catalogue's. */
  readonly advice: Readonly<Record<string, string>>;
};

export const canSpell = ({ id, sql }: Corner, own: OwnCorners) => (own[id]?.sql ?? sql) !== undefined;

/** For a corner that the engine can spell. */
export function spelled({ id, sql = '', rewrites = [] }: Corner, own: OwnCorners): SpelledCorner {
  return { sql, rewrites, refused: false, ...own[id] };
}

/** An expression over a few rows of one column, `x`. */
export function over(values: readonly string[], select: string, rest = ''): string {
  return `(SELECT ${select} FROM (VALUES ${values.map((value) => `(${value})`).join(', ')}) AS t(x)${rest})`;
}

export function castTo(type: RegExp): Spot {
  return { calls: ['cast', 'try_cast'], args: { 0: new RegExp(`\\bas (?:${type.source})$`) } };
}
