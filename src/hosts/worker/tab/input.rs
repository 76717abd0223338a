//! Trusted input through the debugger. This is the only place where a secret's name becomes its value.

use std::cell::RefCell;

use futures_channel::oneshot;
use serde_json::json;

use super::activity::TimerCheck;
use super::uploads::files;
use super::{debugger, frames, preview};
use crate::browser::{Assignment, Contact, Happening, Typing};
use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::session::{self, Session};
use crate::page::Point;
use crate::protocol::page::{FrameCall, FrameReply, Input, ONE_FILE};
use crate::task::{Chord, Key, Text, percent_encode};

/// How long after its click a button may take to open the file chooser.
const CHOOSER_MS: u32 = 3000;
/// Runs on the input that opened a chooser, which may be in no document. An extension cannot hand the page a path.
const SET_FILES: &str = "function (files) {
  if (files.length > 1 && !this.multiple) return false;
  const data = new DataTransfer();
  for (const { name, mime, base64 } of files) {
    data.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type: mime }));
  }
  this.files = data.files;
  for (const kind of ['input', 'change']) this.dispatchEvent(new Event(kind, { bubbles: true }));
}";

/// An input that is in no document can be collected as garbage before the debugger gets hold of it.
const KEEP_INPUTS: &str = "for (const name of ['click', 'showPicker']) {
  const inputs = HTMLInputElement.prototype, original = inputs[name], kept = [];
  inputs[name] = function () { kept.push(this); return original.call(this); };
  setTimeout(() => { inputs[name] = original; kept.length = 0; }, 5000);
}";

/// Where a file chooser opened, and the debugger's id for its input.
type Chooser = (Target, Option<u64>);

thread_local! {
    static CHOOSER: RefCell<Option<oneshot::Sender<Chooser>>> = const { RefCell::new(None) };
}

pub fn reveal(text: &Text) -> String {
    text.reveal(secret)
}

fn secret(name: &str) -> String {
    session::with(|session| session.secrets.value(name)).unwrap_or_default()
}

pub async fn give(frame: u32, input: Input) -> Contact {
    let is_move = matches!(input, Input::Move(_));
    let is_aimed =
        matches!(input, Input::Click { .. } | Input::Press { .. } | Input::Type { .. } | Input::Choose { .. });
    let Some((tab, epoch)) = session::live(|it| (it.tabs.current, it.lease.epoch())) else { return Contact::Missed };
    // What took the debugger away, such as a password manager's frame, may have gone.
    debugger::attach(tab).await;
    let is_attached = session::live(|session| session.tabs.is_attached()) == Some(true);
    let is_astray = || !is_at_home(epoch) && is_aimed;
    if is_astray() {
        return Contact::Missed;
    }
    let _timers = (is_attached && (is_aimed || matches!(input, Input::Assign { .. }))).then(|| TimerCheck(tab));
    if !is_move {
        // Saved first: after a restart, an action without this mark is taken never to have been sent.
        session::note(if is_attached { Happening::Input } else { Happening::UnwatchedInput });
        if let Err(cause) = session::save().await {
            return Contact::Refused(format!("the run could not be saved: {cause}"));
        }
    }
    if is_astray() {
        return Contact::Missed;
    }
    if let Input::Type { text, .. } = &input {
        session::live(|session| text.secrets().for_each(|name| session.secrets.renew_code(name, session.run.task())));
    }
    // Half of a secret would not be recognised, and so not masked.
    let _hold = matches!(&input, Input::Type { text, .. } if text.has_secret()).then(preview::hold);
    let plain = |text: &Text| Text::from(&*reveal(text));
    let by_script = match input {
        Input::Goto(url) => {
            return goto(tab, &url.reveal(|name| percent_encode(secret(name))))
                .await
                .err()
                .map_or(Contact::Made, Contact::Refused);
        }
        Input::Back => return go_back(tab).await.err().map_or(Contact::Made, Contact::Refused),
        Input::Assign { node, value: Assignment::Files(paths) } => match files(&paths) {
            Ok(files) => FrameCall::SetFiles { node, files },
            Err(cause) => return Contact::Refused(cause),
        },
        Input::Assign { node, value: Assignment::Value(text) } => {
            FrameCall::Synthesize(Input::Assign { node, value: Assignment::Value(plain(&text)) })
        }
        Input::Type { text, style } if style == Typing::Paste || !is_attached => {
            FrameCall::Synthesize(Input::Type { text: plain(&text), style })
        }
        other if !is_attached || matches!(other, Input::Assign { .. }) => FrameCall::Synthesize(other),
        Input::Choose { at, files } => {
            return choose(tab, at, &files).await.err().map_or(Contact::Made, Contact::Refused);
        }
        trusted => return dispatch(tab, trusted).await.map_or(Contact::Unconfirmed, |()| Contact::Made),
    };
    match frames::ask(frame, by_script, 0).await {
        Some(FrameReply::Contact(contact)) => contact,
        _ => Contact::Unconfirmed,
    }
}

/// The debugger sends input to a tab, whichever document that shows by then, and no guard waits in the next one.
fn is_at_home(epoch: u32) -> bool {
    let stays = |it: &Session| !it.tabs.is_leaving(it.log.now(), it.run.task().patience_ms);
    session::live(|session| session.lease.epoch() == epoch && stays(session)) == Some(true)
}

async fn goto(tab: i32, address: &str) -> Result<(), String> {
    let here = chrome::call("tabs.get", json!([tab])).await?;
    let url = url::Url::parse(text(&here["url"]))
        .and_then(|base| base.join(address))
        .map_err(|_| format!("\"{address}\" is not an address"))?;
    if session::live(|session| session.run.task().lists_url(url.as_str())) != Some(true) {
        return Err(format!("{url} is not on an origin that the task lists"));
    }
    chrome::call("tabs.update", json!([tab, { "url": url.as_str() }])).await?;
    Ok(())
}

/// The browser's own Back skips a page that was left with no click in it, so the debugger is asked where it can be.
async fn go_back(tab: i32) -> Result<(), String> {
    let Ok(history) = Target::tab(tab).send("Page.getNavigationHistory", json!({})).await else {
        return chrome::call("tabs.goBack", json!([tab])).await.map(drop).map_err(String::from);
    };
    let index = history["currentIndex"].as_u64().and_then(|index| index.checked_sub(1));
    let entry = index.map(|index| &history["entries"][index as usize]);
    let is_listed =
        |entry: &&serde_json::Value| session::live(|it| it.run.task().lists_url(text(&entry["url"]))) == Some(true);
    let entry = entry.filter(is_listed).ok_or("there is no earlier page on an origin that the task lists")?;
    Target::tab(tab).send("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await?;
    Ok(())
}

async fn dispatch(tab: i32, input: Input) -> Result<(), String> {
    let chord = if let Input::Click { chord, .. } = input { chord } else { Chord::default() };
    let mouse = |kind: &str, at: Point, button: &str, is_held: bool, count: u8| {
        let buttons = u8::from(is_held) << u8::from(chord.is_right);
        let event = json!({ "type": kind, "x": at.x, "y": at.y, "button": button, "buttons": buttons, "modifiers": chord.modifiers, "clickCount": count, "force": if is_held { 0.5 } else { 0.0 } });
        Target::tab(tab).send("Input.dispatchMouseEvent", event)
    };
    let epoch = session::live(|session| session.lease.epoch()).unwrap_or_default();
    let stay = || if is_at_home(epoch) { Ok(()) } else { Err("the page is being left") };
    match input {
        Input::Move(at) => drop(mouse("mouseMoved", at, "none", false, 0).await?),
        Input::Pull(at) => drop(mouse("mouseMoved", at, "left", true, 0).await?),
        Input::Hold(at) => drop(mouse("mousePressed", at, "left", true, 1).await?),
        Input::Release(at) => drop(mouse("mouseReleased", at, "left", false, 1).await?),
        Input::Click { at, count, .. } => {
            let button = if chord.is_right { "right" } else { "left" };
            // Some pages go by the keys' own events.
            let hold = |kind: &str, modifiers: u8| {
                for key in chord.keys() {
                    let event =
                        json!({ "type": kind, "key": key, "code": format!("{key}Left"), "modifiers": modifiers });
                    drop(Target::tab(tab).send("Input.dispatchKeyEvent", event));
                }
            };
            hold("rawKeyDown", chord.modifiers);
            for number in 1..=count {
                // Both are sent before either is awaited, which leaves a re-render the least room between them.
                let (press, release) = (
                    mouse("mousePressed", at, button, true, number),
                    mouse("mouseReleased", at, button, false, number),
                );
                press.await?;
                release.await?;
            }
            hold("keyUp", 0);
        }
        Input::Press { key, times } => {
            for _ in 0..times {
                stay()?;
                press(tab, &key).await?;
            }
        }
        Input::Type { text, style: Typing::Keys } => {
            for letter in reveal(&text).chars() {
                stay()?;
                match letter {
                    // A one-line field has no place for these, and as keys they would leave or submit it.
                    '\n' | '\r' | '\t' => press(tab, &Key::typing(' ')).await?,
                    _ if letter.len_utf16() > 1 || letter.is_control() => insert(tab, &letter.to_string()).await?,
                    _ => press(tab, &Key::typing(letter)).await?,
                }
            }
            // The page's requests up to here were all prompted.
            session::note(Happening::Input);
        }
        Input::Type { text, .. } => insert(tab, &reveal(&text)).await?,
        Input::Assign { .. } | Input::Choose { .. } | Input::Goto(_) | Input::Back => {}
    }
    Ok(())
}

async fn insert(tab: i32, text: &str) -> Result<(), String> {
    Target::tab(tab).send("Input.insertText", json!({ "text": text })).await?;
    Ok(())
}

async fn press(tab: i32, key: &Key) -> Result<(), String> {
    let (code, key_code) = key.codes();
    let command = match &*key.name {
        _ if !(key.control || key.meta) => None,
        "a" => Some("selectAll"),
        "c" => Some("copy"),
        "v" => Some("paste"),
        "x" => Some("cut"),
        "z" => Some(if key.shift { "redo" } else { "undo" }),
        _ => None,
    };
    // On a Mac, these keys edit only with their command, and editors listen for Command in place of Control.
    let is_mac = command.is_some() && chrome::call("runtime.getPlatformInfo", json!([])).await?["os"] == "mac";
    let command = command.filter(|command| is_mac || *command == "selectAll");
    let held = [key.alt, key.control && !is_mac, key.meta || is_mac, key.shift];
    let modifiers: u8 = held.iter().enumerate().map(|(bit, is_down)| u8::from(*is_down) << bit).sum();
    let event = |kind: &str, text: Option<&str>, commands: &[&str]| {
        let event = json!({ "type": kind, "key": key.name, "code": code, "windowsVirtualKeyCode": key_code, "modifiers": modifiers, "text": text.unwrap_or_default(), "commands": commands });
        Target::tab(tab).send("Input.dispatchKeyEvent", event)
    };
    let down = event(if key.text().is_some() { "keyDown" } else { "rawKeyDown" }, key.text(), command.as_slice());
    down.await?;
    event("keyUp", None, &[]).await?;
    Ok(())
}

pub fn chooser_opened(source: &Target, node: Option<u64>) {
    if let Some(waiting) = CHOOSER.take() {
        let _ = waiting.send((source.clone(), node));
    }
}

async fn choose(tab: i32, at: Point, paths: &[String]) -> Result<(), String> {
    let files = files(paths)?;
    let (sender, mut opened) = oneshot::channel();
    CHOOSER.set(Some(sender));
    intercept_choosers(tab, true).await;
    let mut chooser = None;
    if dispatch(tab, Input::Click { at, count: 1, chord: Chord::default() }).await.is_ok() {
        let began_at = chrome::unix_ms();
        while chooser.is_none() && chrome::unix_ms() - began_at < u64::from(CHOOSER_MS) {
            chrome::sleep(10).await;
            chooser = opened.try_recv().ok().flatten();
        }
    }
    intercept_choosers(tab, false).await;
    let (source, node) = chooser.ok_or("the click opened no file chooser")?;
    let input = source.send("DOM.resolveNode", json!({ "backendNodeId": node })).await?;
    let arguments = json!([{ "value": files }]);
    let call =
        json!({ "objectId": input["object"]["objectId"], "functionDeclaration": SET_FILES, "arguments": arguments });
    let outcome = source.send("Runtime.callFunctionOn", call).await?;
    if outcome["result"]["value"] == false { Err(ONE_FILE.into()) } else { Ok(()) }
}

async fn intercept_choosers(tab: i32, enabled: bool) {
    let (top, children) = (Target::tab(tab), session::tab(tab, |tab| tab.children.clone()).unwrap_or_default());
    for source in children.iter().map(|child| top.child(child)).chain([top.clone()]) {
        let interception = source.send("Page.setInterceptFileChooserDialog", json!({ "enabled": enabled }));
        if interception.await.is_ok() && enabled {
            let _ = source.send("Runtime.evaluate", json!({ "expression": KEEP_INPUTS })).await;
        }
    }
}
