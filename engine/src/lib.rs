//! LLVM's GlobalISel combiners and AArch64 legalizer, with a trace and a check of every step.

mod diag;
mod limits;
