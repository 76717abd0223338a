//! The frames of the run's tab, and calls to their scripts.

use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::json;

use super::scripts;
use crate::hosts::worker::chrome;
use crate::hosts::worker::session::{self, Holder};
use crate::protocol::page::{FrameCall, FrameInfo, FrameReply, Input, ToPage};
use crate::task::origin_of;

/// More at once would only wait for each other, and run out of time.
const AT_ONCE: usize = 8;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frame {
    frame_id: u32,
    /// Below 0 for the top frame.
    parent_frame_id: i64,
    url: String,
    document_id: String,
    document_lifecycle: String,
    error_occurred: bool,
}

/// All but the top one, parents first, each with its document's id.
pub async fn list() -> Vec<(FrameInfo, String)> {
    let Some(tab) = session::current_tab() else { return Vec::new() };
    let all = chrome::call("webNavigation.getAllFrames", json!([{ "tabId": tab }])).await.unwrap_or_default();
    let mut all: Vec<Frame> = serde_json::from_value(all).unwrap_or_default();
    all.retain(|frame| frame.document_lifecycle == "active" && !frame.error_occurred);
    // A frame is made after its parent.
    all.sort_by_key(|frame| frame.frame_id);
    let describe = |Frame { frame_id: id, parent_frame_id, url, document_id, .. }| {
        // A blank or `srcdoc` frame is its parent's, and is foreign if that is.
        let is_listed = match origin_of(url.trim_start_matches("blob:")) {
            Some(origin) => session::live(|session| session.run.task().lists_origin(&origin))?,
            None => url.starts_with("about:"),
        };
        Some((FrameInfo { id, parent: parent_frame_id.try_into().ok()?, is_listed }, document_id))
    };
    all.into_iter().filter_map(describe).collect()
}

/// Nothing, from a frame that has gone or does not answer.
pub async fn ask(frame: u32, call: FrameCall, limit_ms: u32) -> Option<FrameReply> {
    if frame != 0 {
        return ask_each(vec![(frame, call)], limit_ms).await.pop()?;
    }
    let (tab, holder) = session::live(|session| (session.tabs.current, session.lease.holder().clone()))?;
    let Holder::Document(document) = holder else { return None };
    scripts::ask_top(tab, &document, |reply| ToPage::Frame(call, reply), limit_ms).await.ok()
}

/// The same for several frames, none of which is the top one.
pub async fn ask_each(calls: Vec<(u32, FrameCall)>, limit_ms: u32) -> Vec<Option<FrameReply>> {
    let (tab, frames) = (session::current_tab(), list().await);
    let ask = async |(frame, call): (u32, FrameCall)| {
        let is_private = matches!(
            call,
            FrameCall::Values(_) | FrameCall::SetFiles { .. } | FrameCall::Synthesize(Input::Type { .. })
        );
        let (_, document) = frames.iter().find(|(info, _)| info.id == frame && (info.is_listed || !is_private))?;
        scripts::ask_subframe(tab?, document, frames.len(), call, limit_ms).await.ok()
    };
    stream::iter(calls).map(&ask).buffered(AT_ONCE).collect().await
}
