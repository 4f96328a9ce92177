import { containsAny, mayAssignSecret } from './prechecks.ts';

export interface SecretPattern {
  /** A cheap test. A text that fails it cannot hold the secret. */
  readonly precheck?: (text: string) => boolean;
  /**
   * Its first group is context that stays, and the rest of the match is the secret. Each starts at a rare character and
   * looks behind for the rest, which is several times quicker than trying a list of words at every place.
   */
  readonly pattern: RegExp;
  /** Made up, and written in parts so that scanners leave this file alone: what stays, then the secret. */
  readonly sample: readonly [string, ...string[]];
  /** What has to follow the sample. */
  readonly after?: string;
  /** Tells a secret from code or prose that has the same shape. */
  readonly confirm?: (secret: string, before: string) => boolean;
}

const SECRET_NAME =
  'pass(?:word|phrase)|(?<!/)passwd|[_-]p(?:ass|wd)|secret|token|(?:api|access|private|account|auth|signing|encryption)[_-]?key';
const BEFORE_SIGN = String.raw`\\?["']?[ \t]{0,8}[:=]`;
const ASSIGNMENT = [
  // The first look behind only weeds out most signs cheaply.
  `([:=](?<=[sdetny]${BEFORE_SIGN})(?<=(?:${SECRET_NAME})(?:[_-]?(?:key|base|key_base|value))?${BEFORE_SIGN})`,
  String.raw`(?:(?<=:)=|(?<==)>)?[ \t]{0,8}(?:\\?(["']))?)`,
  String.raw`(?:(?<=["'])(?:(?!\\?\2)[^\n]){4,4000}(?=\\?\2)|(?<!["'])[^\s"'\x60\\=>,;&-][^\s"'\x60\\,;&]{3,4000})`,
].join('');

const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|URL|URI|ENDPOINT|NAME|ID|ARN|TYPE|HEADER|PREFIX|TTL|EXPIR\w+|LIMIT|BUDGET|COUNT|LENGTH|SIZE)=["']?$/;

/** False for a variable, a template or a mask, which is not itself a secret. */
function isLiteral(value: string): boolean {
  return !/^(\$\{|\$\(|\$[A-Z_a-z]+$|\{\{|<.*>$|%\w+%|\[REDACTED|\*+$|\.{3})/.test(value);
}

function isAssignedSecret(value: string, before: string): boolean {
  if (/["']$/.test(before)) return isLiteral(value);
  if (!isLiteral(value) || /^(true|false|null|nil|none|undefined|string|str|number|bool(ean)?)$/i.test(value))
    return false;
  if (/^[A-Za-z_][\w.]*[([]|^[A-Za-z_]+(\.[A-Za-z_]\w*)+$/.test(value)) return false;
  // `token = nextToken` is code. A password, or SECRET_NAME=value as in a shell, needs no digit to be taken seriously.
  return /(?:pass|pwd)\w*\W*$|\w=$/i.test(before) || (value.length >= 8 && /\d/.test(value));
}

/** Secrets that secretlint's rules miss or match too narrowly. */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  {
    // A key whose end was cut off is still a key.
    precheck: containsAny('PRIVATE KEY'),
    pattern:
      /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[\s\S]{0,16000}?-----END [A-Z ]{0,40}-----|(?:[\s\d→]|\\n|[A-Za-z0-9+/=]{16,})*)/g,
    sample: ['', '-----BEGIN RSA PRIV', 'ATE KEY-----\nMIIEowIBAAKCAQEAq7BFUpkGp3XQmb\n-----END RSA PRIVATE KEY-----'],
  },
  {
    precheck: containsAny('@'),
    pattern: /(:\/\/[^\s:/@"']{0,256}:)[^\s/"']{1,256}(?=@)/g,
    sample: ['postgres://shop:', 'c0rrect-horse'],
    after: '@db.example.com',
    confirm: isLiteral,
  },
  {
    precheck: containsAny('@'),
    pattern: /(:\/\/(?<=https?:\/\/))(?=\w{0,100}\d)\w{20,256}(?=@)/g,
    sample: ['https://', 'f3Kq9xLm27Z', 'p0aBvWd3Hy5'],
    after: '@git.example.com',
  },
  {
    precheck: containsAny('kie:'),
    pattern: /(kie:(?<=\b[Cc]ookie:) +(?=[\w.-]{1,100}=))[^\n"'\\]{8,4000}?(?=$|["'\\\n])/g,
    sample: ['-H "Cookie: ', 'sid=f3Kq9x', 'Lm27; theme=dark'],
    after: '"',
  },
  {
    pattern: /(bearer +)(?:(?<=authorization\W{1,8}bearer +)|(?=[\w.~+/-]{0,200}\d))[\w.~+/=-]{8,}/gi,
    sample: ['Authorization: Bearer ', 'f3Kq9x', 'Lm27Zp0aBv'],
  },
  {
    precheck: containsAny('zation', 'ZATION'),
    pattern: /(zation\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?(?:basic|token) +)[\w.~+/=-]{8,}/gi,
    sample: ['authorization: Basic ', 'c2hvcDpo', 'b3JzZQ=='],
  },
  {
    // In an .env file, a value may hold the signs that end a word in a shell, and a name may go on to say what it is for.
    precheck: containsAny('PASSW', 'SECRET', 'TOKEN'),
    pattern: /((?:PASSW(?:OR)?D|SECRET|TOKEN)(?:_[A-Z\d_]{1,40})?=["']?)(?:[^\s"'\\]{4,4000}$|[^\s"'\\;&]{4,4000})/gm,
    sample: ['DB_PASSWORD_PROD=', 'hunter-two'],
    confirm: (value, before) => !ABOUT_A_SECRET.test(before) && isAssignedSecret(value, before),
  },
  {
    precheck: mayAssignSecret,
    pattern: new RegExp(ASSIGNMENT, 'gi'),
    sample: ['DB_PASSWORD=', 'hunter-two'],
    confirm: isAssignedSecret,
  },
  {
    // Names that end in KEY are as often those of a cache or a column, so the value has to look random.
    precheck: containsAny('KEY='),
    pattern: /(KEY=(?<=[A-Z]_KEY=)(?<!PUBLIC_KEY=)\\?["']?)[\w+/=-]{20,4000}/g,
    sample: ['MAPS_KEY=', 'Zx81mQp4Lr7T', 'n2Vb6Kc9Wd3H'],
    confirm: (value) => /\d[a-z]+\d/i.test(value),
  },
  {
    precheck: (text) => text.includes('-u') && text.includes('curl '),
    pattern: /(\s(?:-u|--user) +["']?[\w.@-]{1,100}:)[^\s"']{4,200}/g,
    sample: ['curl -u shop:', 'c0rrect-horse'],
    confirm: isLiteral,
  },
  {
    precheck: containsAny('-p'),
    pattern: /( -p(?<=\bmysql\w{0,8} (?:[^\n|;&]{0,200} )?-p)["']?)[^\s"']{4,200}/g,
    sample: ['mysql -u shop -p', 'c0rrect-horse'],
    confirm: isLiteral,
  },
  {
    precheck: containsAny('-p'),
    pattern: /(-p(?<=\b(?:sshpass|(?:docker|podman|az) login(?: [^\n|;&]{0,200})?) -p) *["']?)[^\s"']{4,200}/g,
    sample: ['docker login -u shop -p ', 'c0rrect-horse'],
    confirm: isLiteral,
  },
  {
    // SQL, XML and .netrc.
    precheck: containsAny('word', 'WORD', 'FIED BY', 'fied by'),
    pattern:
      /(password '(?<=\b(?:user|role) [^\n]{1,200})|identified by '|<password>|password (?<=\bmachine \S{1,200}\s{1,9}login \S{1,200}\s{1,9}password ))[^\s'<]{4,200}/gi,
    sample: ["create role shop login password '", 'c0rrect-horse'],
    after: "'",
    confirm: isLiteral,
  },
  {
    precheck: containsAny('--'),
    pattern: /(--(?:password|(?:access-|auth-)?token|api-key|(?:client-)?secret) +["']?)[^\s"'`-][^\s"'`]{3,4000}/g,
    sample: ['login --password ', 'hunter-two'],
    confirm: isAssignedSecret,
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

/** A value under such a key is a secret, in structured input as in text. */
export const SECRET_KEY = new RegExp(`(?:${SECRET_NAME}|authorization)$`, 'i');
