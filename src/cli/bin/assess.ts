#!/usr/bin/env node
import { define } from '../commands/assess.ts';
import { runSingleCommand } from '../main.ts';

void runSingleCommand('assess', define);
