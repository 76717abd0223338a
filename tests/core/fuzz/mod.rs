//! Seeded bad input for all that Surefoot parses itself. `SUREFOOT_FUZZ=100` tries a hundred times as many cases.

mod files;
mod garble;
mod pages;
mod runs;
mod text;
mod tree;
