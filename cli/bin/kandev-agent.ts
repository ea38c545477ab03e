#!/usr/bin/env node
import { agentCommand } from "../command.js";
import { main } from "../main.js";

// The same as `kandev agent`, for a machine where `kandev` is another program.
void main(agentCommand().name("kandev-agent"));
