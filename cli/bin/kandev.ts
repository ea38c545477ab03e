#!/usr/bin/env node
import { Command } from "commander";
import { agentCommand } from "../command.js";
import { main } from "../main.js";

void main(new Command("kandev").addCommand(agentCommand()));
