import { messageOf } from '../../model/errors.ts';
import type { KeyPress } from '../keyboard.ts';

export type Question = {
  readonly label: string;
  /** Stands until the user types. */
  readonly suggestion?: string;
  /** What is typed is not shown. */
  readonly secret?: boolean;
  /** Throws to refuse the answer and say why. */
  readonly check?: (answer: string) => unknown;
};

export type PromptOptions = {
  readonly questions: readonly Question[];
  /** What Enter does on the last question, in a word or two. */
  readonly verb: string;
  readonly initial?: string;
  readonly onChange?: (text: string) => void;
  readonly onDone?: (answers: readonly string[]) => void;
  readonly onCancel?: () => void;
};

/** One or more questions, asked in turn on the status line. */
export class Prompt {
  text: string;
  refusal: string | undefined;
  readonly options: PromptOptions;
  readonly #answers: string[] = [];

  constructor(options: PromptOptions) {
    this.options = options;
    this.text = options.initial ?? '';
  }

  get question(): Question | undefined {
    return this.options.questions[this.#answers.length];
  }

  get verb(): string {
    return this.#answers.length === this.options.questions.length - 1 ? this.options.verb : 'next';
  }

  /** False when the key does not edit text. */
  edit({ name, text }: KeyPress): boolean {
    if (text !== undefined) this.text += text;
    else if (name === 'backspace') this.text = (this.text || (this.question?.suggestion ?? '')).replace(/.$/su, '');
    else if (name === 'ctrl+w') this.text = this.text.replace(/\S*\s*$/, '');
    else if (name === 'ctrl+u') this.text = '';
    else return false;
    this.refusal = undefined;
    this.options.onChange?.(this.text);
    return true;
  }

  /** Takes the answer, and gives all of them once the last is in. */
  submit(): readonly string[] | undefined {
    const answer = this.text || (this.question?.suggestion ?? '');
    try {
      this.question?.check?.(answer);
    } catch (error) {
      this.refusal = messageOf(error);
      return undefined;
    }
    this.#answers.push(answer);
    this.text = '';
    return this.question ? undefined : this.#answers;
  }
}
