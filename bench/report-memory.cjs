process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
