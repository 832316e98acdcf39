import { messageOf } from '../../model/errors.ts';
import type { KeyPress } from '../terminal/keyboard.ts';

export type Question = {
  readonly label: string;
  /** Stands until the user types. */
  readonly suggestion?: string;
  /** What is typed is not shown. */
  readonly secret?: boolean;
  /** Throws to refuse the answer and say why. */
  readonly check?: (answer: string) => unknown;
};

export type Questions = {
  readonly questions: readonly Question[];
  /** What Enter does on the last question, in a word or two. */
  readonly verb: string;
  readonly initial?: string;
  readonly onChange?: (text: string) => void;
  readonly onDone?: (answers: readonly string[]) => void;
  readonly onCancel?: () => void;
};

/** Questions that are being asked, in turn, on the status line. */
export type Prompt = Questions & {
  readonly answers: readonly string[];
  readonly text: string;
  readonly refusal?: string;
};

/** Undefined once all are answered. */
export function currentQuestion({ questions, answers }: Prompt): Question | undefined {
  return questions[answers.length];
}

/** Undefined when the key does not edit text. */
export function editedText(prompt: Prompt, key: KeyPress): string | undefined {
  const { text } = prompt;
  if (key.text !== undefined) return text + key.text;
  if (key.name === 'backspace') return (text || (currentQuestion(prompt)?.suggestion ?? '')).replace(/.$/su, '');
  if (key.name === 'ctrl+w') return text.replace(/\S*\s*$/, '');
  return key.name === 'ctrl+u' ? '' : undefined;
}

/** After Enter: the answer is taken, or refused. */
export function submitted(prompt: Prompt): Prompt {
  const question = currentQuestion(prompt);
  const answer = prompt.text || (question?.suggestion ?? '');
  try {
    question?.check?.(answer);
  } catch (error) {
    return { ...prompt, refusal: messageOf(error) };
  }
  return { ...prompt, answers: [...prompt.answers, answer], text: '', refusal: undefined };
}
