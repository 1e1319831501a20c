//! Tests of the API and the command. They are one program, since each takes seconds to link.

mod args;
mod chains;
mod checker;
mod command;
mod cxx;
mod damage;
mod fuzzed;
mod hunt;
mod instructions;
mod ir;
mod layers;
mod links;
mod listings;
mod mutants;
mod mutated_rules;
mod pairs;
mod pastes;
mod planted;
mod planted_selection;
mod proofs;
mod replay;
mod repros;
mod rule_examples;
mod selection;
#[path = "../support/mod.rs"]
mod support;
mod tablegen;
mod threads;
