/** The package has no types. Its main entry reads only the process's own environment, and prints its warnings. */
declare module 'pgpass/lib/helper.js' {
  const helper: {
    getPassword(
      connection: { host: string; port: number; database: string; user: string },
      lines: NodeJS.ReadableStream,
      found: (password: string | undefined) => void,
    ): void;
  };
  export default helper;
}
