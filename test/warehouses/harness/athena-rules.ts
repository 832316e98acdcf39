// Where Athena differs from the Trino release behind the gateway.

export class AthenaError extends Error {
  constructor(
    readonly type: string,
    message: string,
    readonly fields = {},
    readonly status = 400,
  ) {
    super(message);
  }
}

export const invalid = (message: string, AthenaErrorCode = 'INVALID_INPUT') =>
  new AthenaError('InvalidRequestException', message, { AthenaErrorCode });

const TOKEN = /'(?:[^']|'')*'|"(?:[^"]|"")*"|--.*|\/\*[\s\S]*?\*\/|[a-z_]\w*|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/gi;

/** Athena reads `1.5` as a DOUBLE, and Trino as a DECIMAL. */
export const withDoubleLiterals = (sql: string) =>
  sql.replace(TOKEN, (token) => (/^\d*\.\d*$/.test(token) ? `${token}e0` : token));

export function checkStart({ QueryString = '', ClientRequestToken = '' }) {
  if (Buffer.byteLength(QueryString) > 262_144) {
    throw invalid(
      "1 validation error detected: Value at 'queryString' failed to satisfy constraint: Member must have length less than or equal to 262144",
    );
  }
  if (ClientRequestToken.length < 32 || ClientRequestToken.length > 128) throw invalid('Invalid clientRequestToken');
  // Stricter than the service: the product must only ever read.
  if (!/^[\s(]*((EXPLAIN )?SELECT|WITH|VALUES)\b/i.test(QueryString.replace(/--.*|\/\*[\s\S]*?\*\//g, ''))) {
    throw invalid('The gateway runs only SELECT statements', 'MALFORMED_QUERY');
  }
}

const ERROR_TYPES = {
  COLUMN_NOT_FOUND: 1006,
  INVALID_FUNCTION_ARGUMENT: 1106,
  INVALID_VIEW: 1107,
  TABLE_NOT_FOUND: 1301,
  SCHEMA_NOT_FOUND: 1301,
  FUNCTION_NOT_FOUND: 1303,
  PERMISSION_DENIED: 1500,
};

export function failureOf({ errorName, errorType, message }) {
  if (errorType === 'INSUFFICIENT_RESOURCES') {
    return { ErrorCategory: 1, ErrorType: 0, ErrorMessage: 'Query exhausted resources at this scale factor' };
  }
  return {
    ErrorCategory: errorType === 'USER_ERROR' ? 2 : 1,
    ErrorType: ERROR_TYPES[errorName] ?? (errorType === 'USER_ERROR' ? 1000 : 100),
    ErrorMessage: `${errorName}: ${message}`,
  };
}

/** A result column, whose type has no parameters. */
export function columnInfo({ name, typeSignature: { rawType, arguments: parameters } }) {
  const [Precision = 0, Scale = 0] = parameters.filter(({ kind }) => kind === 'LONG').map(({ value }) => value);
  const Type = rawType === 'real' ? 'float' : rawType;
  return { Name: name, Label: name, Type, Precision, Scale, Nullable: 'UNKNOWN' };
}

const GLUE_NAMES = { varchar: 'string', integer: 'int', real: 'float', varbinary: 'binary', row: 'struct' };

/** A type as the Glue catalog spells it, which hides a timestamp's precision and zone. */
export function glueType(trinoType: string) {
  return trinoType
    .replace(/timestamp\(\d+\)( with time zone)?/g, 'timestamp')
    .replace(/\w+\([\d, ]+\)|\w+|[() ]/g, (part) => GLUE_NAMES[part] ?? { '(': '<', ')': '>', ' ': ':' }[part] ?? part)
    .replace(/,[: ]/g, ',');
}
