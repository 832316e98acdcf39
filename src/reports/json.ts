/** JSON leaves these raw inside strings, and a terminal would obey them. */
const TERMINAL_CONTROLS = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

export function jsonReport(report: object): string {
  const text = JSON.stringify(report, null, 2);
  return `${text.replace(TERMINAL_CONTROLS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`;
}
