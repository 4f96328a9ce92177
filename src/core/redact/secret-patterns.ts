import { isLiteral } from './secret-values.ts';

export interface SecretPattern {
  /** A text that holds none of these, in either case, is skipped. They are lower case, and three characters or more. */
  readonly marks: readonly string[];
  /** Its first group is context that stays, and the rest of the match is the secret. */
  readonly pattern: RegExp;
  /** Made up, and written in parts so that scanners leave this file alone: what stays, then the secret. */
  readonly sample: readonly [string, ...string[]];
  /** What has to follow the sample. */
  readonly after?: string;
  /** Tells a secret from code or prose that has the same shape. */
  readonly confirm?: (secret: string) => boolean;
}

/** Secrets that are known by their place in a format, where the rule for names has too little to go by. */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  {
    // A key whose end was cut off is still a key.
    marks: ['private key'],
    pattern:
      /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[\s\S]{0,16000}?-----END [A-Z ]{0,40}-----|(?:[\s\d→]|\\n|[A-Za-z0-9+/=]{16,})*)/g,
    sample: ['', '-----BEGIN RSA PRIV', 'ATE KEY-----\nMIIEowIBAAKCAQEAq7BFUpkGp3XQmb\n-----END RSA PRIVATE KEY-----'],
  },
  {
    // People leave a slash in a password unescaped. Digits and a slash are a port and a path.
    marks: ['://'],
    pattern: /(:\/\/[^\s:/@"']{0,256}:)(?!\d{1,5}\/|\$\{?\w+\}?\/)(?:[^\s/"']{1,256}|[^\s@"']{1,256})(?=@)/g,
    sample: ['postgres://shop:', 'c0rrect/horse'],
    after: '@db.example.com',
    confirm: isLiteral,
  },
  {
    marks: ['://'],
    pattern: /(:\/\/(?<=https?:\/\/))(?=\w{0,100}\d)\w{20,256}(?=@)/g,
    sample: ['https://', 'f3Kq9xLm27Z', 'p0aBvWd3Hy5'],
    after: '@git.example.com',
  },
  {
    // Go's MySQL driver takes an address with no scheme.
    marks: ['@tcp('],
    pattern: /(:)[^\s:"']{1,256}(?=@tcp\()/g,
    sample: ['shop:', 'c0rrect-horse'],
    after: '@tcp(db:3306)/shop',
    confirm: isLiteral,
  },
  {
    marks: ['cookie'],
    pattern: /(cookies?[\\"'\]]{0,3} {0,8}[:=, ] {0,8}\\?["'`]?(?=[\w.-]{1,100}=))[^\n"'`\\]{8,4000}/gi,
    sample: ['-H "Cookie: ', 'sid=f3Kq9x', 'Lm27; theme=dark'],
    after: '"',
    confirm: (value) => !/^[\w.-]+=(?:\$\{|\[REDACTED)/.test(value),
  },
  {
    // In SQL and .netrc, even a plain word after "password" is one.
    marks: ['password ', 'identified '],
    pattern:
      /(password '(?<=\b(?:user|role) [^\n]{1,200})|identified (?:with \w{1,40} )?by '|password (?<=\bmachine \S{1,200}\s{1,9}login \S{1,200}\s{1,9}password ))[^\s']{4,200}/gi,
    sample: ["create role shop login password '", 'correct-horse'],
    after: "'",
    confirm: isLiteral,
  },
];

/** Tokens that secretlint does not know, or knows only at one exact length, each with a made-up sample in parts. */
export const TOKEN_PATTERNS: readonly { readonly pattern: RegExp; readonly sample: readonly string[] }[] = [
  {
    pattern: /(?<![A-Za-z0-9])sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}/,
    sample: ['sk-ant', '-oat01-Zx81mQp4Lr7Tn2Vb6Kc9'],
  },
  { pattern: /[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}/, sample: ['sk_li', 've_Zx81mQp4Lr7Tn2Vb6Kc9Wd3H'] },
  { pattern: /AIza[\w-]{35}|ya29\.[\w-]{20,}/, sample: ['AI', 'zaZx81mQp4Lr7Tn2Vb6Kc9Wd3Hy5Zx81mQp4L'] },
  { pattern: /\bA[KS]IA[A-Z0-9]{16}\b/, sample: ['AK', 'IAZX81MQP4LR7TN2VB'] },
  {
    pattern: /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
    sample: ['ey', 'JhbGciOiJub25lIn0.ey', 'JzdWIiOiIxIn0.Zx81mQp4Lr7Tn2Vb6Kc9Wd'],
  },
  { pattern: /gh[pousr]_\w{30,}|github_pat_\w{30,}/, sample: ['gh', 'p_Zx81mQp4Lr7Tn2Vb6Kc9Wd3Hy5Zx81mQp4'] },
  {
    pattern: /hooks\.slack\.com\/services\/[\w/]{20,}/,
    sample: ['hooks.sla', 'ck.com/services/T01/B02/Zx81mQp4Lr7Tn2Vb6Kc9Wd3H'],
  },
];
