import type { Report } from '../model/result.ts';

export type ReportFormat = 'md' | 'json' | 'junit' | 'html';

export async function renderReport(report: Report, format: ReportFormat): Promise<string> {
  switch (format) {
    case 'md':
      return (await import('./markdown.ts')).markdownReport(report);
    case 'json':
      return (await import('./json.ts')).jsonReport(report);
    case 'junit':
      return (await import('./junit.ts')).junitReport(report);
    case 'html':
      return (await import('./html/page.ts')).htmlReport(report);
  }
}
