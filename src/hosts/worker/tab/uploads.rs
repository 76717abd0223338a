//! The content of the files that the run may upload.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::json;

use crate::hosts::worker::chrome;
use crate::protocol::page::File;

const KEY: &str = "uploads";
/// Of base64. `storage.session` holds 10 MiB, and the run and its screenshot come first.
const MOST_KEPT_BYTES: usize = 4 << 20;

/// Base64, by the path in the task.
pub type Files = BTreeMap<String, String>;

thread_local! {
    static FILES: RefCell<Files> = RefCell::default();
}

pub async fn load() {
    let mut stored = chrome::call("storage.session.get", json!([KEY])).await.unwrap_or_default();
    FILES.set(stored.get_mut(KEY).and_then(|files| serde_json::from_value(files.take()).ok()).unwrap_or_default());
}

/// Gives the files that were kept before.
pub fn replace(files: Files) -> Files {
    let mut room = MOST_KEPT_BYTES;
    let fits = |(_, content): &(&String, &String)| room.checked_sub(content.len()).map(|left| room = left).is_some();
    chrome::tell("storage.session.set", json!([{ KEY: files.iter().filter(fits).collect::<BTreeMap<_, _>>() }]));
    FILES.replace(files)
}

pub fn files(paths: &[String]) -> Result<Vec<File>, String> {
    paths.iter().map(|path| file(path)).collect()
}

fn file(path: &str) -> Result<File, String> {
    let lost =
        || format!("the file \"{path}\" is not among the task's, or was lost when the browser restarted the extension");
    let base64 = FILES.with_borrow(|files| files.get(path).cloned()).ok_or_else(lost)?;
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    Ok(File { name: name.into(), mime: mime_guess::from_path(name).first_raw().unwrap_or_default().into(), base64 })
}
