export { maskedSavedResult as maskedResult } from './mask/result.ts';
