/** Looks a connection up in ~/.pgpass. The package has no types of its own. */
declare module 'pgpass' {
  export default function pgpass(
    connection: { host: string; port: number; database?: string; user?: string },
    found: (password: string | undefined) => void,
  ): void;
}
