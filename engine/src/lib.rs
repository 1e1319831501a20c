//! LLVM's GlobalISel combiners and AArch64 legalizer, with a trace and a check of every step.

mod aarch64;
mod analysis;
mod config;
mod diag;
mod edit;
mod legality;
mod limits;
mod mir;
mod num;
mod text;
mod trace;
