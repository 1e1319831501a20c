//! The page's state, driven as a user would drive it, in a browser made of plain data.

mod carrying;
mod course;
mod fake;
mod keeping;
mod random_actions;
mod running;
