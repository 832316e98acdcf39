import Conf from 'conf';
import * as z from 'zod';
import { resultSchema } from '../../history/format.ts';

const verdictSchema = z.object({
  status: resultSchema.shape.status,
  /** Holds no row value. */
  findings: z.string(),
  rows: resultSchema.shape.rows.optional(),
  damage: z.number().optional(),
  at: z.string(),
  settings: z.string().optional(),
});
const recentSchema = verdictSchema.extend({ name: z.string(), environment: z.string() });
const rememberedSchema = z.object({ environment: z.string().optional(), recent: z.array(recentSchema).optional() });

export type LastVerdict = z.infer<typeof verdictSchema>;
type RecentTable = z.infer<typeof recentSchema>;
type Remembered = z.infer<typeof rememberedSchema>;
type Stored = { version: 1; projects: Record<string, Remembered> };

const MOST_RECENT = 50;
const MOST_PROJECTS = 50;

/** What the explorer remembers for this user about one project. It is a convenience, so failing to is no error. */
export class Preferences {
  readonly #project: string;
  #remembered: Remembered = {};

  constructor(project: string) {
    this.#project = project;
    this.#withStore((store) => {
      this.#remembered = rememberedSchema.safeParse(store.get('projects')[project]).data ?? {};
    });
  }

  get environment(): string | undefined {
    return this.#remembered.environment;
  }

  /** Latest first. */
  recent(environment: string): RecentTable[] {
    return (this.#remembered.recent ?? []).filter((table) => table.environment === environment);
  }

  rememberEnvironment(environment: string): void {
    if (environment !== this.environment) this.#update({ environment });
  }

  rememberTable(table: RecentTable): void {
    const others = (this.#remembered.recent ?? []).filter(
      ({ name, environment }) => name !== table.name || environment !== table.environment,
    );
    this.#update({ recent: [table, ...others].slice(0, MOST_RECENT) });
  }

  #update(change: Remembered): void {
    this.#remembered = { ...this.#remembered, ...change };
    this.#withStore((store) => {
      const others = Object.entries(store.get('projects')).filter(([project]) => project !== this.#project);
      store.set('projects', Object.fromEntries([[this.#project, this.#remembered], ...others].slice(0, MOST_PROJECTS)));
    });
  }

  #withStore(use: (store: Conf<Stored>) => void): void {
    try {
      use(
        new Conf<Stored>({
          projectName: 'driftscope',
          projectSuffix: '',
          configName: 'explorer',
          configFileMode: 0o600,
          clearInvalidConfig: true,
          defaults: { version: 1, projects: {} },
        }),
      );
    } catch {
      // A read-only home folder, or a file that someone has edited.
    }
  }
}
