//! The screenshot: of the run's own tab and no other, inspected here so that its pixels never enter a page's process.

use std::cell::Cell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::preview;
use crate::browser::Capture;
use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::{clients, session};
use crate::page::{Rect, picture_scale};
use crate::proof::{Image, ImageError, Witness, inspect_png};
use crate::protocol::client::{HostReply, HostRequest};
use crate::protocol::page::Screen;
use crate::services::Redactor;
use crate::services::marks::draw_marks;

/// `captureVisibleTab` allows two calls a second.
const QUOTA_GAP_MS: u64 = 550;
const CAPTURE_MS: u32 = 10_000;
pub const MASK: [u8; 3] = [40, 40, 40];
/// What a run that the popup started gives as its screenshot's path; the popup gets the image itself.
const IN_POPUP: &str = "popup";

thread_local! {
    static LAST_CAPTURE_AT: Cell<u64> = const { Cell::new(0) };
    static TAB_SWITCHES: Cell<u32> = const { Cell::new(0) };
}

pub fn on_activated() {
    TAB_SWITCHES.set(TAB_SWITCHES.get() + 1);
}

pub async fn capture(witness: &Witness, screen: &Screen) -> Capture {
    let png = match photograph().await {
        Ok(png) => png,
        Err(cause) => return Capture::Failed(cause),
    };
    let inspection = inspect_png(&png, witness);
    let saved = match masked(png, screen) {
        Ok(png) => save(STANDARD.encode(png)).await,
        Err(cause) => Err(format!("its secrets could not be masked: {cause}")),
    };
    match (saved, inspection) {
        (Ok(path), Ok(visual)) => Capture::Inspected { path, visual, cover: None },
        (Ok(path), Err(cause)) => Capture::Uninspectable { path, reason: cause.to_string() },
        (Err(cause), _) => Capture::Failed(cause),
    }
}

/// The path of a picture of a tab in which no content script can work, such as one with an error page.
pub async fn without_page(tab: i32) -> Option<String> {
    save(preview::masked(tab).await.ok()??).await.ok()
}

/// With secrets and unlisted origins masked and the targets numbered, at the size in which a planner gives points.
pub async fn for_model(screen: &Screen, marks: &[(u32, Rect)]) -> Result<Vec<u8>, String> {
    let mut image = Image::decode(&photograph().await?).map_err(|error| error.to_string())?;
    masks_of(screen).into_iter().for_each(|mask| image.paint(mask, screen.viewport, MASK));
    let (scale, Rect { width, height, .. }) = (picture_scale(screen.viewport), screen.viewport);
    let size = ((width * scale).round() as usize, (height * scale).round() as usize);
    let mut image = if image.size() == size { image } else { image.resized(size.0, size.1) };
    draw_marks(&mut image, marks, screen.viewport);
    Ok(image.encode())
}

async fn photograph() -> Result<Vec<u8>, String> {
    let _hold = preview::hold();
    STANDARD.decode(photograph_as_base64().await?).map_err(|error| error.to_string())
}

async fn photograph_as_base64() -> Result<String, String> {
    let (tab, is_attached) =
        session::live(|session| (session.tabs.current, session.tabs.is_attached())).ok_or("the run has ended")?;
    let quota_wait = (LAST_CAPTURE_AT.get() + QUOTA_GAP_MS).saturating_sub(chrome::unix_ms());
    if quota_wait == 0 || !is_attached {
        chrome::sleep(quota_wait as u32).await;
        match photograph_front_tab(tab).await {
            Err(_) if is_attached => {}
            outcome => return outcome,
        }
    }
    let shot = Target::tab(tab)
        .send_within("Page.captureScreenshot", json!({ "format": "png", "optimizeForSpeed": true }), CAPTURE_MS)
        .await?;
    Ok(text(&shot["data"]).into())
}

/// `captureVisibleTab` takes whichever tab is in front, so its image is used only if ours was, before and after.
async fn photograph_front_tab(tab: i32) -> Result<String, String> {
    let in_front = || async {
        let found = chrome::call("tabs.get", json!([tab])).await?;
        if found["active"] == true {
            Ok(found["windowId"].clone())
        } else {
            Err("its tab is not in front, and the debugger is not attached".to_string())
        }
    };
    let switches = TAB_SWITCHES.get();
    let window = in_front().await?;
    LAST_CAPTURE_AT.set(chrome::unix_ms());
    let url = chrome::call_within("tabs.captureVisibleTab", json!([window, { "format": "png" }]), CAPTURE_MS).await?;
    if in_front().await? != window || TAB_SWITCHES.get() != switches {
        return Err("another tab came to the front".into());
    }
    Ok(text(&url).split_once(',').unwrap_or_default().1.into())
}

/// The boxes of the texts that show a secret, or a part of one that runs across several.
pub fn secret_places(redactor: &Redactor, texts: &[(String, Rect)]) -> Vec<Rect> {
    let found = redactor.find(&texts.iter().map(|(text, _)| text.as_str()).collect::<String>());
    let mut start = 0;
    let shows_secret = |(text, _): &&(String, Rect)| {
        start += text.len();
        found.iter().any(|(range, _)| range.start < start && range.end > start - text.len())
    };
    texts.iter().filter(shows_secret).map(|(_, rect)| *rect).collect()
}

fn masks_of(screen: &Screen) -> Vec<Rect> {
    let secrets = session::with(|session| secret_places(&session.secrets.redactor(), &screen.texts));
    [secrets.unwrap_or_default(), screen.hidden.clone()].concat()
}

fn masked(png: Vec<u8>, screen: &Screen) -> Result<Vec<u8>, ImageError> {
    let masks = masks_of(screen);
    if masks.is_empty() {
        return Ok(png);
    }
    let mut image = Image::decode(&png)?;
    masks.into_iter().for_each(|mask| image.paint(mask, screen.viewport, MASK));
    Ok(image.encode())
}

async fn save(png: String) -> Result<String, String> {
    if session::with(|session| session.options.is_hosted) == Some(false) {
        clients::save_screenshot(format!("data:image/png;base64,{png}"));
        return Ok(IN_POPUP.into());
    }
    match clients::ask_host(HostRequest::SaveScreenshot { png }).await? {
        HostReply::Saved { path } => Ok(path),
        _ => Err("the command line did not save it".into()),
    }
}
