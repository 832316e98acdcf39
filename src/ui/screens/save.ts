import type { SavePreview } from '../../project/project.ts';
import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import type { ExplorerSession } from '../state/explorer-session.ts';
import { Screen } from '../state/screen.ts';
import { Scroller } from '../state/scroller.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import { BLANK, type Tone, wrap } from '../text/line.ts';
import { taskLines } from '../views/marks.ts';

const DIFF_TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'dim' };

type Change = SavePreview & { readonly diff: readonly string[] };

async function changeOf(session: ExplorerSession): Promise<Change> {
  const { structuredPatch } = await import('diff');
  const preview = await session.project.previewSave(session.edits);
  const { hunks } = structuredPatch('', '', preview.before ?? '', preview.after);
  const diff = hunks.flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines.map((line) => line.trimEnd())]);
  return { ...preview, diff };
}

/** Shows what saving would change in the config, and writes it. */
export class SaveScreen extends Screen {
  readonly crumb = 'save';
  readonly #session: ExplorerSession;
  readonly #quitting: boolean;
  readonly #change: Task<Change>;
  readonly #scroller = new Scroller();
  #writing: Task<void> | undefined;

  constructor(explorer: Explorer, session: ExplorerSession, { quitting = false } = {}) {
    super(explorer);
    this.#session = session;
    this.#quitting = quitting;
    this.#change = this.load(() => changeOf(session));
  }

  actions(): Actions {
    const ready = this.#change.value && !this.#writing?.running;
    return {
      write: ready && { label: this.#quitting ? 'save and quit' : 'write', run: () => this.#write() },
      discard: { label: this.#quitting ? 'quit without saving' : 'discard', run: () => this.#discard() },
      ...this.#change.actions(),
      ...this.#writing?.actions(),
      ...this.#scroller.actions(),
      quit: this.#quitting ? false : undefined,
    };
  }

  view(size: Size) {
    const { width } = size;
    const change = this.#change.value;
    const question = this.#quitting
      ? wrap('There are unsaved changes. Save them before quitting?', width, { tone: 'warn' })
      : [];
    if (!change) return [...question, ...taskLines(this.#change, 'Reading the config', width)];
    const outcome =
      change.diff.length === 0 ? 'Nothing changes in' : change.before === undefined ? 'This creates' : 'This changes';
    return this.#scroller.view(size, [
      ...question,
      ...(this.#writing ? taskLines(this.#writing, 'Writing', width) : []),
      ...wrap(`${outcome} ${change.path}`, width, { tone: 'strong' }),
      BLANK,
      ...change.diff.flatMap((line) => {
        const tone = DIFF_TONES[line.charAt(0)];
        const [lead = ''] = /^.?\s*/.exec(line) ?? [];
        return wrap(line.slice(lead.length), width, { tone, lead: [{ text: lead, tone }] });
      }),
    ]);
  }

  #write(): void {
    this.#writing = this.load(async () => {
      await this.#session.save();
      this.explorer.say(`Saved ${this.#session.project.configPath}`);
      this.#leave();
    });
  }

  #discard(): void {
    this.#session.discard();
    this.explorer.say('Discarded.', 'warn');
    this.#leave();
  }

  #leave(): void {
    if (this.#quitting) this.explorer.end('quit');
    else if (this.explorer.screen === this) this.explorer.pop();
  }
}
