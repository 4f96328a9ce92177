#!/usr/bin/env node
import { main } from '../main.ts';
import { buildProgram } from '../program.ts';

void main(() => buildProgram(process.argv[2]));
