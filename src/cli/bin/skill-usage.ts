#!/usr/bin/env node
import { define } from '../commands/usage.ts';
import { runSingleCommand } from '../main.ts';

void runSingleCommand('skill-usage', define);
