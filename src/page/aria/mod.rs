//! Roles, names and states, as the web's standards define them.

pub(super) mod name;
pub(super) mod role;
pub(super) mod state;
