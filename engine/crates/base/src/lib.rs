//! What every reader of text needs. It is apart from `gisel-mir` so that build scripts can use it.

pub mod diag;
pub mod limits;
