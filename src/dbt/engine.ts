import { ADAPTERS } from '../adapters/registry.ts';
import type { Manifest } from './manifest.ts';

/** What is known of the engine that a project's models are written for. */
export const engineOf = ({ adapter = '' }: Manifest) => ADAPTERS.find(({ dbt }) => dbt?.types.includes(adapter))?.dbt;
