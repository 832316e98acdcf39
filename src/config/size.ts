export const SIZE_PATTERN = /^(?=.*[1-9])(\d+(?:\.\d+)?) ?(?:([kKmMgGtTpP])([iI])?)?[bB]?$/;
export const SIZE_HINT = 'a size such as 500MB or 2TB';

/** Bytes in `10GB` (powers of 1000, as scans are billed and shown) or `10GiB`; NaN if it is not a size. */
export function parseSize(size: string | number): number {
  if (typeof size === 'number') return size;
  const [, amount, prefix, binary] = SIZE_PATTERN.exec(size) ?? [];
  const power = prefix ? 'kmgtp'.indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power);
}
