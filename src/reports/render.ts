import type { Report } from '../model/result.ts';

export const REPORT_FORMATS = ['md', 'json', 'junit', 'html'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function renderReport(report: Report, format: ReportFormat): Promise<string> {
  switch (format) {
    case 'md':
      return (await import('./markdown.ts')).markdownReport(report);
    case 'json':
      return (await import('./json.ts')).jsonReport(report);
    default:
      throw new Error(`The ${format} report is not written yet.`);
  }
}
