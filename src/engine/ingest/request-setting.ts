import { readMeta, writeMeta } from '../store/meta.ts';
import type { Workspace } from '../store/workspace.ts';

const TURNED_OFF = 'requests-off';

/** Acts on a change of `keepRequests`: off erases what was kept, and on has the transcripts read again. */
export async function applyRequestSetting({ store, config }: Workspace): Promise<void> {
  if (config.keepRequests === (readMeta(store, TURNED_OFF) === null)) return;
  const [{ eraseAllRequests }, { truncateWriteAheadLog }] = await Promise.all([
    import('../store/requests.ts'),
    import('../store/erase.ts'),
  ]);
  store.write(() => {
    writeMeta(store, TURNED_OFF, config.keepRequests ? null : 'yes');
    if (config.keepRequests) writeMeta(store, 'reader', null);
    else eraseAllRequests(store);
  });
  truncateWriteAheadLog(store);
}
