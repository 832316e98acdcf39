// A baseline as a whole process: runs the one statement that it is given.
import { tmpdir } from 'node:os';
import duck from '@duckdb/node-bindings';

const connection = await duck.connect(await duck.open(':memory:'));
await duck.query(connection, `SET temp_directory = '${tmpdir()}/driftscope-bench-spill'; ${process.argv[2]}`);
