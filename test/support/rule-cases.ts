import type { Case } from './compare.ts';

export const RULE_CASES: Case[] = [];
