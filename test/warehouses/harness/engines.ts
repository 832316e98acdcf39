import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pRetry from 'p-retry';
import { install, requireJava, requireProgram } from './install.ts';
import { listen } from './loopback.ts';
import { runOnSpark } from './spark-client.ts';
import { runOnTrino } from './trino-client.ts';
import { setUpSignIn } from './trino-sign-in.ts';

/** All that another process needs to use a running pair. */
export type EnginesState = {
  folder: string;
  trinoPort: number;
  trinoTlsPort: number;
  sparkPort: number;
  certificate: string;
  key: string;
};

const SMALL_JVM = [
  '-XX:+UseG1GC',
  '-XX:+ExitOnOutOfMemoryError',
  '-XX:ReservedCodeCacheSize=400m',
  '-Dfile.encoding=UTF-8',
];

// The subshell holds our end of stdin, so the engine dies with this process however that ends.
const DIE_WITH_PARENT = 'exec 3<&0; (read _ <&3; kill -KILL $$) & exec "$@" </dev/null';

export function launch(name: string, folder: string, command: string[], env = {}, user = {}) {
  const log = join(folder, `${name}.log`);
  const output = openSync(log, 'w');
  const child = spawn('sh', ['-c', DIE_WITH_PARENT, 'sh', ...command], {
    cwd: folder,
    detached: true,
    ...user,
    env: { ...process.env, ...env },
    stdio: ['pipe', output, output],
  });
  child.stdin?.on('error', () => {});
  const exited = once(child, 'exit');
  return {
    async ready(probe: () => Promise<unknown>) {
      const shouldRetry = () => child.exitCode === null && child.signalCode === null;
      await pRetry(probe, { retries: 600, factor: 1, minTimeout: 500, shouldRetry }).catch((cause) => {
        throw new Error(`${name} did not start. Its log ends:\n${readFileSync(log, 'utf8').slice(-4000)}`, { cause });
      });
    },
    async stop() {
      child.stdin?.end();
      await exited;
    },
  };
}

export async function freePorts() {
  const servers = [createServer(), createServer(), createServer()];
  const ports = await Promise.all(servers.map(listen));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function writeProperties(path: string, properties: Record<string, unknown>) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(
    path,
    Object.entries(properties).map(([name, value]) => `${name}=${value}\n`),
  );
}

async function launchTrino(home: string, state: EnginesState) {
  const { folder, trinoPort: port } = state;
  const metastore = { 'hive.metastore.catalog.dir': `file://${folder}/metastore` };
  const hive = { 'connector.name': 'hive', 'hive.metastore': 'file', 'hive.security': 'allow-all', ...metastore };
  const catalogs = {
    // As on Athena, one catalog shows Hive tables, in milliseconds, beside Iceberg tables, in microseconds.
    awsdatacatalog: { ...hive, 'hive.iceberg-catalog-name': 'iceberg', 'hive.storage-format': 'PARQUET' },
    iceberg: { 'connector.name': 'iceberg', 'iceberg.catalog.type': 'TESTING_FILE_METASTORE', ...metastore },
    microseconds: { ...hive, 'hive.timestamp-precision': 'MICROSECONDS' },
    tpch: { 'connector.name': 'tpch' },
    blackhole: { 'connector.name': 'blackhole' },
  };
  for (const [name, properties] of Object.entries(catalogs)) {
    await writeProperties(join(folder, 'etc', 'catalog', `${name}.properties`), properties);
  }
  await mkdir(join(folder, 'plugin'));
  for (const plugin of ['hive', 'iceberg', 'tpch', 'blackhole', 'password-authenticators']) {
    await symlink(join(home, 'plugin', plugin), join(folder, 'plugin', plugin));
  }
  await writeProperties(join(folder, 'etc', 'config.properties'), {
    'node.environment': 'test',
    'node.bind-ip': '127.0.0.1',
    'node.internal-address': '127.0.0.1',
    'http-server.http.port': port,
    'http-server.log.enabled': false,
    'discovery.uri': `http://127.0.0.1:${port}`,
    'query.max-memory-per-node': '3GB',
    'memory.heap-headroom-per-node': '700MB',
    'query.max-history': 20,
    'query.min-expire-age': '30s',
    'web-ui.enabled': false,
    ...(await setUpSignIn(state)),
  });
  const options = [
    '-Xmx4g',
    '-Duser.timezone=UTC',
    '-Djdk.attach.allowAttachSelf=true',
    '-Dconfig=etc/config.properties',
  ];
  const main = ['-cp', join(home, 'lib', '*'), 'io.trino.server.TrinoServer'];
  return launch('trino', folder, ['java', ...SMALL_JVM, ...options, ...main]);
}

function launchSpark(home: string, folder: string, port: number) {
  const spark = {
    'spark.ui.enabled': false,
    'spark.log.level': 'WARN',
    'spark.sql.artifact.isolation.enabled': false,
    'spark.local.dir': join(folder, 'spark-scratch'),
    'spark.sql.catalogImplementation': 'in-memory',
    'spark.sql.shuffle.partitions': 4,
    'spark.sql.ui.retainedExecutions': 5,
    // Defaults that an administrator might choose, and that a client must override to get right answers.
    'spark.sql.session.timeZone': 'America/Los_Angeles',
    'spark.sql.ansi.enabled': false,
  };
  // Binary mode, because HTTP mode ignores the bind address.
  const hive = {
    'hive.server2.authentication': 'NOSASL',
    'hive.server2.enable.doAs': false,
    'hive.server2.thrift.bind.host': '127.0.0.1',
    'hive.server2.thrift.port': port,
    'hive.server2.long.polling.timeout': '200ms',
    'hive.server2.logging.operation.enabled': false,
    'hive.exec.scratchdir': join(folder, 'hive-scratch'),
  };
  const flags = (flag: string, settings: object) => Object.entries(settings).flatMap((pair) => [flag, pair.join('=')]);
  const command = [
    join(home, 'bin', 'spark-submit'),
    ...['--class', 'org.apache.spark.sql.hive.thriftserver.HiveThriftServer2', '--master', 'local[4]'],
    ...['--driver-memory', '4g', '--driver-java-options', SMALL_JVM.join(' ')],
    ...flags('--conf', spark),
    'spark-internal',
    ...flags('--hiveconf', hive),
  ];
  return launch('spark', folder, command, { SPARK_HOME: home, SPARK_LOCAL_IP: '127.0.0.1', JAVA_HOME: '' });
}

export async function makeCertificate(folder: string, furtherNames: string[] = []) {
  requireProgram('openssl', 'version', 'It makes a throw-away certificate for Trino and the Databricks gateway.');
  const files = { certificate: join(folder, 'certificate.pem'), key: join(folder, 'key.pem') };
  const names = ['IP:127.0.0.1', ...furtherNames.map((name) => `DNS:${name}`)];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 365 -subj /CN=127.0.0.1 -addext subjectAltName=${names}`;
  await promisify(execFile)('openssl', [...request.split(' '), '-keyout', files.key, '-out', files.certificate]);
  return files;
}

/** Starts Trino and Spark on loopback. `stateFile` is what DRIFTSCOPE_ENGINES names. */
export async function startEngines() {
  requireJava();
  const homes = { trino: await install('trino'), spark: await install('spark') };
  const folder = await mkdtemp(join(tmpdir(), 'driftscope-engines-'));
  const [trinoPort, sparkPort, trinoTlsPort] = await freePorts();
  const state: EnginesState = { folder, trinoPort, trinoTlsPort, sparkPort, ...(await makeCertificate(folder)) };
  const trino = await launchTrino(homes.trino, state);
  const spark = launchSpark(homes.spark, folder, sparkPort);
  const stop = async () => {
    await Promise.all([trino.stop(), spark.stop()]);
    await rm(folder, { recursive: true, force: true });
  };
  try {
    await Promise.all([
      trino.ready(() => runOnTrino(trinoPort, 'SELECT count(*) FROM tpch.tiny.region')),
      spark.ready(() => runOnSpark(sparkPort, 'SELECT 1')),
    ]);
    const endless = "split_count = 1, pages_per_split = 1, rows_per_page = 1, page_processing_delay = '1d'";
    await runOnTrino(trinoPort, `CREATE TABLE blackhole.default.endless (n integer) WITH (${endless})`);
  } catch (error) {
    await stop();
    throw error;
  }
  const stateFile = join(folder, 'state.json');
  await writeFile(stateFile, JSON.stringify(state));
  return { state, stateFile, stop };
}
