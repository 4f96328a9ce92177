import { installClient } from './install-client.mjs';

installClient({ id: 'codex', title: 'Codex', name: '@openai/codex', version: '0.177.3' });
