//! What a macro remembers of a step besides the step itself: its target, in words, and its effect.

use serde::{Deserialize, Serialize};

/// No position and no generated id, so that it outlives a redesign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Landmark {
    /// The page's path, with `*` for a segment that names a record.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The target's whole name, where the step gives only a part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The heading that it stood under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    /// Unknown for a step that a person recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// The address changed.
    pub navigates: bool,
    /// The site was sent a write.
    pub writes: bool,
}
