/** Raise it with any change to what is redacted. Text that is already stored then gets the new rules, once. */
export const REDACTION_RULES_VERSION = 2;
