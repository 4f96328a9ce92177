// `npm run docs` writes the files that are generated from the source. With --check, it fails if one is out of date.
import './command-reference.ts';
import './schemas.ts';
