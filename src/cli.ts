#!/usr/bin/env node
import { runProcess } from './commands/process.ts';
import { program } from './commands/program.ts';

await runProcess(program);
