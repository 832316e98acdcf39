import { Decimal as Base } from 'decimal.js';

/** Wide enough to add and subtract 38-digit decimals without rounding, and never printed with an exponent. */
export const Decimal = Base.clone({ precision: 100, toExpNeg: -40, toExpPos: 60 });
export type Decimal = Base;
