import type { Dialect } from './dialect.ts';
import type { Bind } from './select.ts';
import { asBigint, commaJoined, double } from './sql.ts';

/** A value in a form that is identical on the two sides when it agrees. `sql` is cheap to repeat. */
export type Canonical =
  | { readonly as: 'bigint' | 'double' | 'text'; readonly sql: string }
  | { readonly as: 'decimal'; readonly sql: string; readonly precision: number; readonly scale: number };

/** `id` tells keys apart; `hash` is 60 bits of it, and `high` and `low` are the two halves of those. */
export type KeyHash = {
  readonly id: string;
  readonly hash: string;
  readonly high: string;
  readonly low: string;
  hashOf(id: string): string;
};

export interface Hashing {
  identify(parts: readonly Canonical[], bind: Bind): { readonly id: string; hashOf(id: string): string };
  /** Up to 31 bits that depend on the key and the value. Never null or negative. */
  digest(key: KeyHash, value: Canonical, bind: Bind): string;
  /** For use inside a longer text: the same on both sides and free of commas, unless `value` is text. */
  asText(value: Canonical, bind: Bind): string;
  /** An integer that tells texts apart; NULL for NULL. */
  textWord(text: string): string;
  /** A cheaper aggregate than the sum of digests, for rows whose keys are unique. */
  checksumOfUnique(key: KeyHash, value: Canonical, kept: string | undefined, bind: Bind): string;
}

export const HALF_RANGE = 2 ** 30;
export const PRIME = 2_147_483_647;
export const SECOND_PRIME = 2_038_074_743;

/** Rounds a DOUBLE to `bits` significant bits with IEEE operations only (Veltkamp's split), so engines agree. */
export function roundToBits(value: string, bits: number, bind: Bind): string {
  const spread = bind(`${value} * ${double(2 ** (53 - bits) + 1)}`);
  return bind(`${spread} - (${spread} - ${value})`);
}

/** In double quotes, with JSON's escapes for the two characters that could end it. */
export function quotedText(dialect: Dialect, text: string): string {
  const escaped = ['\\', '"'].reduce(
    (sql, char) => `replace(${sql}, ${dialect.string(char)}, ${dialect.string(`\\${char}`)})`,
    text,
  );
  return `'"' || ${escaped} || '"'`;
}

export function hashingFor(dialect: Dialect, other: Dialect): Hashing {
  return (dialect === other && dialect.nativeHashing) || portableHashing(dialect, other);
}

/** A BIGINT's remainders by these two tell it from any other within 10^18. */
const MODULI = [1_073_741_789, 1_073_741_783] as const;

const needsText = (value: Canonical) => value.as === 'text' || (value.as === 'decimal' && value.precision > 18);

function weighted({ high, low }: KeyHash, word: string): string {
  const sum = `${high} * (${word} % ${MODULI[0]}) + ${low} * (${word} % ${MODULI[1]})`;
  return `coalesce((${sum}) % ${PRIME}, ${high} * ${low} % ${PRIME})`;
}

/** 62 well-mixed bits from integers, by three Feistel rounds. On the JVM it costs a twentieth of MD5. */
function mixedWords(words: readonly string[], bind: Bind): string {
  let factor = 1;
  const [a, b] = MODULI.map((modulus) => {
    const terms = words.map((word) => {
      factor = (factor * 48_271 + 1_103_515_245) % PRIME;
      return `coalesce(${word} % ${modulus}, ${modulus}) * ${factor} % ${PRIME}`;
    });
    return bind(`(${terms.join(' + ')} + ${words.length * PRIME + factor}) % ${PRIME}`);
  }) as [string, string];
  const round = (half: string, other: string) => bind(`(${half} + ${other} * ${other}) % ${PRIME}`);
  const first = round(a, b);
  const second = round(b, first);
  return `${round(first, second)} * ${2 ** 31} + ${second}`;
}

/** Built from MD5 and integer arithmetic that never overflows, which every engine answers alike. */
function portableHashing(dialect: Dialect, other: Dialect): Hashing {
  const textWord = (text: string) =>
    dialect.crc32 && other.crc32 ? dialect.crc32(text) : dialect.leadingBits(dialect.md5(text));

  function word(value: Canonical, bind: Bind): string {
    if (value.as === 'bigint') return value.sql;
    if (value.as === 'double') return doubleWord(dialect, value.sql, bind);
    if (value.as === 'decimal' && !needsText(value)) return bind(dialect.unscaled(value.sql, value.scale));
    return bind(textWord(asText(value, bind)));
  }

  function asText(value: Canonical, bind: Bind): string {
    if (value.as === 'text') return value.sql;
    return dialect.text(value.as === 'decimal' && value.precision > 18 ? value.sql : word(value, bind));
  }

  return {
    asText,
    textWord,
    identify(parts, bind) {
      if (!parts.some(needsText)) {
        const id = mixedWords(
          parts.map((part) => word(part, bind)),
          bind,
        );
        return { id, hashOf: (sql) => dialect.lowBits(sql, 60) };
      }
      const texts = parts.map((part) => (part.as === 'text' ? quotedText(dialect, part.sql) : asText(part, bind)));
      return {
        id: dialect.md5(commaJoined(texts.map((text) => `coalesce(${text}, 'null')`))),
        hashOf: dialect.leadingBits,
      };
    },
    digest(key, value, bind) {
      // Squaring makes it non-linear, or the rows {1, 3} and {2, 2} under one key would sum alike.
      const mixed = bind(dialect.xor(weighted(key, word(value, bind)), key.low));
      return bind(`${mixed} * ${mixed} % ${SECOND_PRIME}`);
    },
    checksumOfUnique: (key, value, kept, bind) => `sum(${weighted(key, word(value, bind))}${kept ? ` * ${kept}` : ''})`,
  };
}

/** Spark cannot read a DOUBLE's bits, so this takes it apart by arithmetic, exactly. */
function doubleWord(dialect: Dialect, value: string, bind: Bind): string {
  const ordinary = `${value} <> 0 AND ${dialect.isFinite(value)}`;
  // The offset moves the steps away from powers of two, where engines' logarithms could round apart.
  const exponent = bind(
    `CASE WHEN ${ordinary} THEN greatest(-1000, ${asBigint(`floor(ln(abs(${value})) * ${double(Math.LOG2E)} + 3.183e-1)`)}) END`,
  );
  const mantissa = asBigint(`${value} * power(2e0, -${exponent}) * ${double(2 ** 54)}`);
  return bind(
    `CASE WHEN ${exponent} IS NOT NULL THEN ${mantissa} + ${exponent} * 3141592653589793 WHEN ${value} = 0 THEN 0 ` +
      `WHEN ${value} = -power(2e0, 2000) THEN 1 WHEN ${value} = power(2e0, 2000) THEN 2 WHEN ${value} IS NOT NULL THEN 3 END`,
  );
}
