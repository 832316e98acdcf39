/**
 * A `T` that spells out every field, the optional ones too. This folder builds each masked object as one, field by
 * field and with no spread, so a field that is added to the model fails to compile here until someone decides on it.
 */
export type Decided<T> = T extends unknown ? { [Field in keyof Required<T>]: T[Field] } : never;
