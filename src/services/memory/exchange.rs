//! Macros as a file that people read, edit and pass on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::macros::{StoredMacro, for_others};
use super::{Memory, transaction};
use crate::learn::{MACRO_VERSION, Macro};
use crate::services::store::{Store, StoreError};
use crate::task::{Color, TaskError, check_shape, origin_of, read_json};

pub const MAX_IMPORT_BYTES: usize = 16 << 20;
const FILE_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MacroFile {
    version: u32,
    macros: Vec<Macro>,
}

/// Read first, so that a newer file is refused for its version and not for a key that this one lacks.
#[derive(Deserialize)]
#[serde(expecting = "exported macros: an object with \"version\" and \"macros\"")]
struct Versions {
    version: u32,
    #[serde(default)]
    macros: Vec<MacroVersion>,
}

#[derive(Deserialize)]
#[serde(expecting = "a macro")]
struct MacroVersion {
    version: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub added: usize,
    pub replaced: usize,
    /// The goals of the macros that were left out because they have expired.
    pub expired: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    File(#[from] TaskError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub fn export_json(macros: Vec<Macro>) -> String {
    let file = MacroFile { version: FILE_VERSION, macros: macros.into_iter().map(for_others).collect() };
    serde_json::to_string_pretty(&file).expect("a macro has only string keys") + "\n"
}

impl<S: Store> Memory<S> {
    pub async fn export(&self) -> Result<String, StoreError> {
        self.macros().await.map(export_json)
    }

    /// All of the file or none. Each macro replaces the one of its id, and none of its steps is approved.
    pub async fn import(&self, json: &str) -> Result<Imported, ImportError> {
        let (live, expired): (Vec<_>, Vec<_>) =
            read(json)?.into_iter().partition(|known| self.is_live(known.expires_at()));
        let now = (self.clock)();
        let replaced = transaction::update(&self.store, async |transaction| {
            let mut replaced = 0;
            for known in &live {
                replaced += usize::from(transaction.claim::<StoredMacro>(&known.id()).await?);
                let succeeded_at = known.succeeded_at.min(now);
                let known = Macro { succeeded_at, ..known.clone() };
                // The file may have been mended since it was exported.
                StoredMacro::unapproved(if known.is_reliable() { known } else { known.afresh() }).save(transaction);
            }
            Ok(replaced)
        });
        let replaced = replaced.await?;
        let expired = expired.into_iter().map(|known| known.goal).collect();
        Ok(Imported { added: live.len() - replaced, replaced, expired })
    }
}

fn read(json: &str) -> Result<Vec<Macro>, TaskError> {
    if json.len() > MAX_IMPORT_BYTES {
        return Err(TaskError::new("the file", format!("may be {} MiB at most", MAX_IMPORT_BYTES >> 20)));
    }
    let versions: Versions = read_json(json)?;
    check_version("version", versions.version, FILE_VERSION)?;
    for (index, known) in versions.macros.iter().enumerate() {
        check_version(&format!("macros[{index}].version"), known.version, MACRO_VERSION)?;
    }

    let MacroFile { mut macros, .. } = read_json(json)?;
    let mut indices = BTreeMap::new();
    for (index, known) in macros.iter_mut().enumerate() {
        tidy(known).map_err(|error| TaskError::new(format!("macros[{index}].{}", error.place), error.cause))?;
        if let Some(first) = indices.insert(known.id(), index) {
            return Err(TaskError::new(
                format!("macros[{index}]"),
                format!("has the same site and goal as macros[{first}]"),
            ));
        }
    }
    Ok(macros)
}

fn check_version(place: &str, found: u32, known: u32) -> Result<(), TaskError> {
    match found {
        0 => Err(TaskError::new(place, format!("must be {known}"))),
        _ if found > known => Err(TaskError::new(place, format!("{found} is from a newer Surefoot: update this one"))),
        _ => Ok(()),
    }
}

/// Checks what the types cannot, and writes addresses as the origins that runs compare.
fn tidy(known: &mut Macro) -> Result<(), TaskError> {
    let origin =
        |place: &str, url: &str| origin_of(url).ok_or(TaskError::new(place, "is not an http:// or https:// address"));
    known.site = origin("site", &known.site)?;
    if known.start.as_ref().is_some_and(|start| !start.starts_with('/') || start.contains("{{")) {
        return Err(TaskError::new("start", "must begin with /, and have no placeholder"));
    }
    for (name, secret) in &mut known.secrets {
        let place = format!("secrets.{name}.origins");
        secret.origins = secret.origins.iter().map(|url| origin(&place, url)).collect::<Result<_, _>>()?;
    }
    check_shape(known.sign_in.iter().chain(known.steps.iter().map(|it| &it.step)))?;
    if known.goal.trim().is_empty() {
        return Err(TaskError::new("goal", "is empty"));
    }
    if known.expect.templates().next().is_none() || known.expect.templates().any(|text| text.trim().is_empty()) {
        return Err(TaskError::new("expect", "would be true of any page: say what done looks like"));
    }
    if known.expect.color.as_deref().is_some_and(|color| Color::parse(color).is_none()) {
        return Err(TaskError::new("expect.color", "must be green, red or a hex colour such as #1a9340"));
    }
    Ok(())
}
