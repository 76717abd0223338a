//! The live view: one picture of the run's tab. It goes through the debugger alone, so it uses none of
//! `captureVisibleTab`'s quota, and asks nothing of the content script, whose snapshots are part of each verdict.

use std::cell::Cell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::capture::{MASK, secret_places};
use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::chrome::dom_snapshot::DomSnapshot;
use crate::hosts::worker::chrome::text;
use crate::hosts::worker::session::{self, Holder};
use crate::page::Rect;
use crate::proof::Image;
use crate::protocol::dashboard::Preview;

const LIMIT_MS: u32 = 5000;
const JPEG_QUALITY: u8 = 70;

thread_local! {
    /// Each [`Hold`] is a clone of it.
    static HOLDS: Rc<()> = Rc::new(());
    static HOLDS_SO_FAR: Cell<u32> = const { Cell::new(0) };
}

/// While it lives no picture is begun, and one that was begun before it is thrown away.
pub struct Hold {
    _counted: Rc<()>,
}

pub fn hold() -> Hold {
    HOLDS_SO_FAR.set(HOLDS_SO_FAR.get() + 1);
    Hold { _counted: HOLDS.with(Rc::clone) }
}

pub async fn take() -> Preview {
    let withheld = |reason: &str| Preview::Withheld { reason: reason.into() };
    let state = || {
        session::live(|session| {
            (session.tabs.current, session.lease.epoch(), session.lease.holder().clone(), HOLDS_SO_FAR.get())
        })
        .filter(|_| HOLDS.with(Rc::strong_count) == 1)
    };
    let before = state();
    let tab = match &before {
        None | Some((_, _, Holder::Awaited, _)) => return Preview::Pending,
        Some((_, _, Holder::Nobody(..), _)) => return withheld("the tab shows a page where the run may not work"),
        Some((tab, ..)) => *tab,
    };
    let picture = match session::live(|session| (session.tabs.is_attached(), session.secrets.masks.is_empty())) {
        Some((true, true)) => plain(tab).await.map(Some),
        Some((true, false)) => masked(tab).await.map(|png| png.map(|png| format!("data:image/png;base64,{png}"))),
        _ => return withheld("the live view needs the debugger, which is not attached"),
    };
    match picture {
        Ok(Some(url)) if state() == before && !is_navigating() => Preview::Image { url },
        Err(cause) if state() == before => withheld(&format!("the page could not be captured ({cause})")),
        _ => Preview::Pending,
    }
}

fn is_navigating() -> bool {
    session::live(|session| session.tabs.awaits_page()) != Some(false)
}

async fn plain(tab: i32) -> Result<String, String> {
    let shot = photograph(tab, json!({ "format": "jpeg", "quality": JPEG_QUALITY })).await?;
    Ok(format!("data:image/jpeg;base64,{}", text(&shot["data"])))
}

/// A PNG, in base64. The run goes on meanwhile, so there is a picture only if its masks were the same before it and after.
pub async fn masked(tab: i32) -> Result<Option<String>, String> {
    let masks = masks_of(tab).await?;
    let shot = photograph(tab, json!({ "format": "png", "optimizeForSpeed": true })).await?;
    if masks_of(tab).await? != masks {
        return Ok(None);
    }
    let mut png = text(&shot["data"]).to_string();
    if !masks.is_empty() {
        let bytes = STANDARD.decode(png).map_err(|error| error.to_string())?;
        let mut image = Image::decode(&bytes).map_err(|error| error.to_string())?;
        let (width, height) = image.size();
        let viewport = Rect::new(0.0, 0.0, width as f32, height as f32);
        masks.iter().for_each(|place| image.paint(*place, viewport, MASK));
        png = STANDARD.encode(image.encode());
    }
    Ok(Some(png))
}

async fn photograph(tab: i32, format: Value) -> Result<Value, String> {
    Target::tab(tab).send_within("Page.captureScreenshot", format, LIMIT_MS).await.map_err(String::from)
}

async fn masks_of(tab: i32) -> Result<Vec<Rect>, String> {
    let snapshot =
        Target::tab(tab).send_within("DOMSnapshot.captureSnapshot", json!({ "computedStyles": [] }), LIMIT_MS);
    let snapshot: DomSnapshot = serde_json::from_value(snapshot.await?).map_err(|error| error.to_string())?;
    let page = snapshot.top_page().ok_or("it has no document")?;
    let secrets = session::live(|session| secret_places(&session.secrets.redactor(), &page.texts));
    Ok([secrets.ok_or("the run has ended")?, page.frames].concat())
}
