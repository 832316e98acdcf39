// Which of the AWS variables count, where `aws` and dbt differ from the SDK.
import type { AthenaConnection } from './settings.ts';

/** `aws` and dbt put these before AWS_PROFILE, and the SDK after it. */
export const usesKeysInVariables = ({ profile }: AthenaConnection): boolean =>
  !profile && Boolean(process.env.AWS_ACCESS_KEY_ID && process.env.AWS_SECRET_ACCESS_KEY);

export const profileOf = (connection: AthenaConnection): string | undefined =>
  usesKeysInVariables(connection) ? undefined : connection.profile || process.env.AWS_PROFILE;

/** `aws` reads AWS_DEFAULT_PROFILE, and the SDK does not. */
export function withDefaultProfile(connection: AthenaConnection): AthenaConnection {
  const profile = process.env.AWS_DEFAULT_PROFILE;
  return !profile || usesKeysInVariables(connection) || profileOf(connection) ? connection : { ...connection, profile };
}
